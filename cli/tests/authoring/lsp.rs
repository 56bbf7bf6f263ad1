//! The language server, over its real pipes.

use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const URI: &str = "file:///avtal%20%C3%A5.contract";
const SOURCE: &str = "contract avtal\r
party köpare \"🏠 AB\" unit SEK decimals 2\r
account säljare: SEK\r
/// Hela beloppet.\r
pool kassa: SEK = 100 SEK capacity 100 SEK\r
ceiling tak: säljare <= 100 SEK\r
record Rad { belopp: SEK[1 .. 50] }\r
event betala(rad: Rad) by köpare {\r
  move rad.belopp from kassa to säljare\r
}\r
";
const GUARD: &str = "require rad.belopp <= kassa";

struct Editor {
    server: Child,
    messages: Receiver<Message>,
    published: Vec<Value>,
    text: String,
    version: i32,
    requests: i32,
}

impl Editor {
    fn open(arguments: &str, capabilities: Value, text: &str) -> Self {
        let mut command = crate::manifest(".".as_ref(), arguments);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).unwrap()).all(|each| sender.send(each).is_ok())
        });
        let mut editor =
            Self { server, messages, published: Vec::new(), text: text.into(), version: 1, requests: 0 };
        editor.ask("initialize", json!({"capabilities": capabilities})).unwrap();
        editor.tell("initialized", json!({}));
        editor.tell(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": URI, "languageId": "contract", "version": 1, "text": text}}),
        );
        editor
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters));
    }

    fn receive(&mut self) -> Option<Result<Value, String>> {
        match self.messages.recv_timeout(Duration::from_secs(300)).unwrap() {
            Message::Response(response) => {
                return Some(response.response_result.map_err(|error| error.message));
            }
            Message::Notification(notification) => self.published.push(notification.params),
            Message::Request(_) => {}
        }
        None
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        self.requests += 1;
        self.send(Request::new(self.requests.into(), method.into(), parameters));
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    /// Asks about the place just after `before`.
    fn ask_after(&mut self, before: &str, method: &str, mut parameters: Value) -> Result<Value, String> {
        let start = &self.text[..self.text.find(before).unwrap() + before.len()];
        let column = start.rsplit('\n').next().unwrap().encode_utf16().count();
        parameters["position"] = json!({"line": start.matches('\n').count(), "character": column});
        parameters["textDocument"] = json!({"uri": URI});
        self.ask(&format!("textDocument/{method}"), parameters)
    }

    fn ask_of_all(&mut self, method: &str, mut parameters: Value) -> Value {
        parameters["range"] = range([0, 0, 99, 0]);
        self.ask_after("", method, parameters).unwrap()
    }

    fn change(&mut self, text: String) {
        self.version += 1;
        let document = json!({"uri": URI, "version": self.version});
        self.tell(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"text": text}]}),
        );
        self.text = text;
    }

    fn apply(&mut self, edits: &Value) {
        let mut units: Vec<u16> = self.text.encode_utf16().collect();
        for edit in edits.as_array().unwrap().iter().rev() {
            let offset = |end: &str| {
                let [line, column] =
                    ["line", "character"].map(|key| edit["range"][end][key].as_u64().unwrap() as usize);
                self.text
                    .split_inclusive('\n')
                    .take(line)
                    .map(|each| each.encode_utf16().count())
                    .sum::<usize>()
                    + column
            };
            units.splice(offset("start")..offset("end"), edit["newText"].as_str().unwrap().encode_utf16());
        }
        self.change(String::from_utf16(&units).unwrap());
    }

    /// Those of the current text: first from the static checks, then from the prover, then with its advice.
    fn diagnostics(&mut self, round: usize) -> Vec<Value> {
        loop {
            if let Some(found) =
                self.published.iter().filter(|each| each["version"] == self.version).nth(round)
            {
                return found["diagnostics"].as_array().unwrap().clone();
            }
            self.receive();
        }
    }

    fn close(mut self) {
        assert_eq!(self.ask("shutdown", Value::Null), Ok(Value::Null));
        self.tell("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.stdin.take();
        self.server.wait().unwrap();
    }
}

fn range([line, start, last_line, end]: [u32; 4]) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": last_line, "character": end}})
}

fn each<'v>(list: &'v Value, pointer: &str) -> Vec<&'v str> {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap().as_str().unwrap()).collect()
}

#[test]
fn errors_come_as_one_types_in_columns_of_utf_16() {
    let mut editor =
        Editor::open("lsp", json!({}), &SOURCE.replace("decimals 2", "decimals 2 const x = okänd"));
    let errors = editor.diagnostics(0);
    assert_eq!((&errors[0]["code"], &errors[0]["range"]), (&json!("E0201"), &range([1, 51, 1, 56])));
    editor.change(SOURCE.into());
    assert!(editor.diagnostics(0).is_empty());
    editor.close();
}

#[test]
fn a_violation_is_shown_and_its_quick_fix_proves_every_promise() {
    let mut editor = Editor::open("lsp --stdio", json!({"textDocument": {"inlayHint": {}}}), SOURCE);
    let found = editor.diagnostics(2);
    let overdraft = found.iter().find(|each| each["code"] == "pool-safety/kassa/floor").unwrap();
    assert_eq!(overdraft["range"], range([8, 2, 8, 39]));
    assert!(overdraft["message"].as_str().unwrap().contains("the shortest run found"));
    assert_eq!(
        each(&editor.ask_of_all("inlayHint", json!({})), "/label"),
        ["PROVEN", "VIOLATED", "VIOLATED"]
    );

    let fixes = editor.ask_of_all("codeAction", json!({"context": {"diagnostics": []}}));
    editor.apply(&fixes[0]["edit"]["changes"][URI]);
    assert!(editor.text.contains(GUARD), "{}", editor.text);
    assert!(editor.diagnostics(2).is_empty());
    assert_eq!(each(&editor.ask_of_all("codeLens", json!({})), "/command/title"), ["PROVEN"; 3]);

    // Only the layout changes, so these verdicts come from the evidence that was kept.
    editor.change(format!("// En kommentar.\n{}", editor.text));
    assert!(editor.diagnostics(1).is_empty());
    let hover = editor.ask_after("ceiling t", "hover", json!({})).unwrap();
    let hover = hover["contents"]["value"].as_str().unwrap();
    assert!(
        hover.contains("PROVEN: no run exceeds the ceiling `tak`") && hover.contains("invariant: "),
        "{hover}"
    );
    editor.close();
}

#[test]
fn names_are_described_found_and_renamed() {
    let mut editor = Editor::open("lsp", json!({}), &format!("\u{feff}{SOURCE}"));
    let hover = editor.ask_after("from ka", "hover", json!({})).unwrap();
    let declared = "pool kassa: SEK = 100 SEK capacity 100 SEK\n\nHela beloppet.";
    assert!(hover["contents"]["value"].as_str().unwrap().starts_with(declared), "{hover}");
    assert_eq!(
        editor.ask_after("säljare: S", "definition", json!({})).unwrap()["range"],
        range([1, 26, 1, 29])
    );
    assert_eq!(editor.ask_after("rad.bel", "definition", json!({})).unwrap()["range"], range([6, 13, 6, 19]));
    let uses =
        editor.ask_after("to sälj", "references", json!({"context": {"includeDeclaration": false}})).unwrap();
    assert_eq!(uses.as_array().unwrap().len(), 2);
    let symbols = editor.ask_of_all("documentSymbol", json!({}));
    assert_eq!(each(&symbols, "/name"), ["köpare", "SEK", "säljare", "kassa", "tak", "Rad", "betala"]);

    for refused in ["kassa", "move", "två ord", "rad"] {
        assert!(editor.ask_after("to sälj", "rename", json!({"newName": refused})).is_err(), "{refused}");
    }
    let renamed = editor.ask_after("unit S", "rename", json!({"newName": "kr"})).unwrap();
    editor.apply(&renamed["changes"][URI]);
    assert_eq!(editor.text, format!("\u{feff}{}", SOURCE.replace("SEK", "kr")));
    let formatted = editor.ask_of_all("formatting", json!({"options": {"tabSize": 8, "insertSpaces": true}}));
    editor.apply(&formatted);
    assert!(
        editor.text.ends_with("by köpare { move rad.belopp from kassa to säljare }\n"),
        "{}",
        editor.text
    );
    editor.close();
}

#[test]
fn completion_works_in_a_statement_that_is_half_typed() {
    let mut editor = Editor::open("lsp", json!({}), &SOURCE.replace("  move", "  require rad.\n  move"));
    assert_eq!(
        each(&editor.ask_after("require rad.", "completion", json!({})).unwrap(), "/label"),
        ["belopp"]
    );
    let mut offers = |before, name| {
        each(&editor.ask_after(before, "completion", json!({})).unwrap(), "/label").contains(&name)
    };
    assert!(offers("require ", "rad") && offers("require ", "kassa") && offers("require ", "round_down"));
    assert!(!offers("tak: ", "rad"));
    editor.close();
}

#[test]
fn a_clause_of_another_file_is_found_described_and_blamed_at_its_use() {
    let folder = tempfile::tempdir().unwrap();
    let library = "library l\nclause toll(unit M, place a: M, place b: M, size: M[0 ..]) {\n  /// Pays.\n  action charge() { move size from a to b }\n}";
    std::fs::write(folder.path().join("l.contract"), library).unwrap();
    let source = "contract c party p unit EUR pool card: EUR = 9 EUR capacity 9 EUR account keeper: EUR
use toll(a: card, b: keeper, size: 3 EUR) from \"l.contract\" as gate
event pass { do gate.charge() }";
    let mut editor = Editor::open(&format!("lsp --library {}", folder.path().display()), json!({}), source);
    let place = editor.ask_after("do gate.ch", "definition", json!({})).unwrap();
    assert!(
        place["uri"].as_str().unwrap().ends_with("/l.contract") && place["range"] == range([3, 9, 3, 15]),
        "{place}"
    );
    let hover = editor.ask_after("do gate.ch", "hover", json!({})).unwrap();
    assert!(
        hover["contents"]["value"].as_str().unwrap().starts_with("action gate.charge()\n\nPays."),
        "{hover}"
    );
    assert!(
        each(&editor.ask_after("do gate.", "completion", json!({})).unwrap(), "/label").contains(&"charge")
    );
    assert_eq!(editor.diagnostics(1)[0]["range"]["start"]["line"], 1);
    assert!(editor.ask_after("do gate.ch", "rename", json!({"newName": "bill"})).is_err());
    let renamed = editor.ask_after("pool ca", "rename", json!({"newName": "purse"})).unwrap();
    editor.apply(&renamed["changes"][URI]);
    assert_eq!(editor.text, source.replace("card", "purse"));
    editor.close();
}

#[test]
fn an_endless_proof_holds_nothing_up() {
    let endless = "contract c party p var n: int = 2 var m: int = 0
        event up { set n = n + 1 } event over { set m = m + 1 }
        invariant irrational: n * n * n * n * n != 2 * m * m * m * m * m";
    let mut editor = Editor::open("lsp --budget unlimited --depth 1000000000", json!({}), endless);
    assert!(editor.ask_after("var n", "hover", json!({})).unwrap().is_object());
    editor.change(SOURCE.replace("  move", &format!("  {GUARD} move")));
    assert!(editor.diagnostics(1).is_empty());
    assert_eq!(editor.published.iter().filter(|each| each["version"] == 1).count(), 1);
    editor.close();
}

#[test]
fn a_bad_request_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::open("lsp", json!({}), SOURCE);
    let far = json!({"line": 4_000_000_000_u32, "character": 4_000_000_000_u32});
    assert_eq!(
        editor.ask("textDocument/hover", json!({"textDocument": {"uri": URI}, "position": far})),
        Ok(Value::Null)
    );
    assert!(
        editor
            .ask("textDocument/hover", json!({"textDocument": {"uri": "file:///other"}, "position": far}))
            .is_err()
    );
    assert!(editor.ask("textDocument/hover", json!([1])).is_err());
    assert!(editor.ask("unknown", Value::Null).is_err());
    editor.tell("textDocument/didChange", json!(7));
    editor.close();
}

#[test]
fn a_uri_with_brackets_is_taken_and_given_back_as_it_came() {
    let (mut editor, uri) = (Editor::open("lsp", json!({}), SOURCE), "file:///drafts/[old] 100%/a.contract");
    let opened = json!({"uri": uri, "languageId": "contract", "version": 1, "text": SOURCE});
    editor.tell("textDocument/didOpen", json!({"textDocument": opened}));
    let asked =
        json!({"textDocument": {"uri": uri}, "position": {"line": 4, "character": 6}, "newName": "pott"});
    assert_eq!(editor.ask("textDocument/definition", asked.clone()).unwrap()["uri"], uri);
    assert!(editor.ask("textDocument/rename", asked).unwrap()["changes"][uri].is_array());
    assert!(editor.published.iter().any(|each| each["uri"] == uri));
    editor.close();
}

#[test]
fn after_shutdown_requests_are_refused_and_notifications_dropped() {
    let mut editor = Editor::open("lsp", json!({}), SOURCE);
    assert_eq!(editor.ask("shutdown", Value::Null), Ok(Value::Null));
    editor.published.clear();
    editor.change(String::new());
    assert_eq!(editor.ask_after("", "hover", json!({})), Err("the server is shut down".into()));
    assert!(editor.ask("shutdown", Value::Null).is_err() && editor.published.is_empty());
    editor.tell("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}
