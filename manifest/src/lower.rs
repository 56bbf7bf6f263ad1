//! Stands where the language's lowering will: until then no contract has a model.
#![expect(dead_code, reason = "nothing makes a model yet")]

use proof_manifest_dsl::contract::{Contract, Span};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_kernel::{Lemma, Model};

pub const MODEL_VERSION: u32 = 0;

pub struct Lowered {
    pub model: Model,
    pub enforced: Vec<Goal>,
    unbuilt: (),
}
pub struct Unsupported {
    pub span: Span,
    pub cause: String,
}
impl Lowered {
    pub fn describe(&self, lemma: &Lemma) -> String {
        format!("{lemma:?}")
    }
}
pub fn lower(_: &Contract, _: &State, _: &[Goal]) -> Result<Lowered, Unsupported> {
    Err(Unsupported { span: Span::default(), cause: "there is no lowering yet".into() })
}
pub struct Flow {
    pub name: String,
    pub effects: Vec<(usize, i8)>,
}
pub struct EffectMatrix {
    pub rows: Vec<String>,
    pub columns: Vec<Flow>,
}
pub fn effect_matrix(_: &Contract) -> EffectMatrix {
    EffectMatrix { rows: vec![], columns: vec![] }
}
