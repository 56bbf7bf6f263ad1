//! Which files of a crate name each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};

type Module = Vec<String>;
type Sources = BTreeMap<Module, String>;

/// The text of each module that has a file of its own.
pub fn sources(folder: &Path) -> Sources {
    let mut all = Sources::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
        if path.is_dir() {
            all.extend(
                sources(&path).into_iter().map(|(inner, text)| ([vec![stem.clone()], inner].concat(), text)),
            );
        } else if path.extension().is_some_and(|ending| ending == "rs") && stem != "tests" {
            let module = if ["lib", "main", "mod"].contains(&&*stem) { Vec::new() } else { vec![stem] };
            all.insert(module, std::fs::read_to_string(path).unwrap());
        }
    }
    all
}

/// The modules that need themselves, by way of others.
pub fn circle(sources: &Sources) -> Vec<String> {
    let needs = BTreeMap::from_iter(sources.iter().map(|(module, text)| {
        let mut paths = Paths { sources, at: module.clone(), named: BTreeSet::new() };
        paths.visit_file(&syn::parse_file(text).unwrap());
        paths.named.remove(module);
        (module, paths.named)
    }));
    let needs_itself = |start: &&Module| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![*start]);
        while let Some(module) = waiting.pop() {
            waiting.extend(needs[module].iter().filter(|next| seen.insert(*next)));
        }
        seen.contains(start)
    };
    sources.keys().filter(needs_itself).map(|module| module.join("::")).collect()
}

struct Paths<'s> {
    sources: &'s Sources,
    at: Module,
    named: BTreeSet<Module>,
}

impl Paths<'_> {
    fn note(&mut self, path: &[String]) {
        let mut whole = self.at.clone();
        for part in path {
            match &**part {
                "crate" => whole.clear(),
                "super" => drop(whole.pop()),
                "self" => {}
                _ => whole.push(part.clone()),
            }
        }
        let file = (0..=whole.len())
            .rev()
            .map(|length| &whole[..length])
            .find(|each| self.sources.contains_key(*each));
        self.named.extend(file.map(Vec::from));
    }

    fn note_tree(&mut self, before: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.note_tree(&with(&path.ident), &path.tree),
            UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.note(&with(ident))
            }
            UseTree::Glob(_) => self.note(before),
            UseTree::Group(group) => group.items.iter().for_each(|each| self.note_tree(before, each)),
        }
    }
}

impl Visit<'_> for Paths<'_> {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.note_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.note(&Vec::from_iter(path.segments.iter().map(|each| each.ident.to_string())));
        }
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.ident != "tests" {
            self.at.push(item.ident.to_string());
            visit::visit_item_mod(self, item);
            self.at.pop();
        }
    }
}
