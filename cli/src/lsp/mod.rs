//! The language server. This loop only runs the static checks and answers questions; proving is in `prover`.

mod complete;
mod document;
mod navigate;
mod prover;
mod verdicts;

use std::collections::{BTreeMap, VecDeque};

use crossbeam_channel::{Sender, select_biased};
use gen_lsp_types::{
    self as protocol, ClientCapabilities, LspNotificationMethod as Notice, LspRequestMethod as Asked,
    PublishDiagnosticsParams, TextDocumentContentChangeEvent as Change, TextDocumentIdentifier, Uri,
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use proof_manifest::Options;
use serde_json::{Value, json};

use clap::Args;
use document::Document;
use proof_manifest_commands::annotations::Annotations;
use proof_manifest_commands::arguments::Rigour;
use proof_manifest_commands::failure::{Done, Failure};
use proof_manifest_commands::status::Status;
use prover::{Ended, Job, ProverProcess};

/// Serve an editor over the Language Server Protocol, on standard input and output
#[derive(Args)]
#[command(after_help = "Example:\n  manifest lsp --profile strict.yaml")]
pub struct Lsp {
    #[command(flatten)]
    rigour: Rigour,
    /// Some editors pass this
    #[arg(long, hide = true)]
    stdio: bool,
    /// Be the process that proves one text for the server
    #[arg(long, hide = true)]
    prover: bool,
}

impl Lsp {
    pub fn run(self) -> Done {
        let options = self.rigour.options()?;
        let ended =
            if self.prover { prover::prove(&options).map(|()| Status::AllIsWell) } else { serve(options) };
        ended.map_err(|error| Failure::new(format!("the language server: {error}")))
    }
}

/// Evidence is kept for so many texts, so that undoing an edit needs no search.
const KEPT_TEXTS: usize = 32;

struct Server<'c> {
    connection: &'c Connection,
    client: ClientCapabilities,
    options: Options,
    /// By their URIs.
    documents: BTreeMap<String, Document>,
    /// Keys and evidence, the newest first.
    kept: VecDeque<(String, String)>,
    /// Where provers send what they find, with the number of the text that it is about.
    results: Sender<(u64, Annotations)>,
    texts_seen: u64,
    requests_sent: i32,
}

/// A client that leaves without `shutdown` gets the status 1, as the protocol asks.
fn serve(options: Options) -> Ended<Status> {
    let (connection, threads) = Connection::stdio();
    let served = run(&connection, options);
    drop(connection);
    // After an error the reading thread may wait for input for ever.
    let status = served?;
    threads.join()?;
    Ok(status)
}

fn run(connection: &Connection, options: Options) -> Ended<Status> {
    let (id, mut parameters) = connection.initialize_start()?;
    let client = serde_json::from_value(parameters["capabilities"].take()).unwrap_or_default();
    let about = json!({"name": "manifest", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities(&client), "serverInfo": about}))?;
    let (results, finished) = crossbeam_channel::unbounded();
    let (documents, kept) = Default::default();
    let mut server =
        Server { connection, client, options, documents, kept, results, texts_seen: 0, requests_sent: 0 };
    loop {
        select_biased! {
            recv(connection.receiver) -> message => match message {
                Ok(Message::Request(request)) if Asked::from(&*request.method) == Asked::Shutdown => {
                    drop(server);
                    return shut_down(connection, request.id);
                }
                Ok(Message::Request(request)) => connection.sender.send(server.respond(request).into())?,
                Ok(Message::Notification(notification)) => server.take_notice(notification)?,
                Ok(Message::Response(_)) => {}
                Err(_) => return Ok(Status::Finding),
            },
            recv(finished) -> result => server.take_result(result?)?,
        }
    }
}

/// After `shutdown` each request is an error, and each notification but `exit` is dropped.
fn shut_down(connection: &Connection, asked: RequestId) -> Ended<Status> {
    connection.sender.send(Response::new_ok(asked, ()).into())?;
    for message in &connection.receiver {
        match message {
            Message::Request(Request { id, .. }) => {
                let refusal =
                    Response::new_err(id, ErrorCode::InvalidRequest as i32, "the server is shut down".into());
                connection.sender.send(refusal.into())?;
            }
            Message::Notification(notification) if Notice::from(&*notification.method) == Notice::Exit => {
                break;
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
    }
    Ok(Status::AllIsWell)
}

fn capabilities(client: &ClientCapabilities) -> Value {
    // Verdicts are shown in one way only.
    let has_hints = client.text_document.as_ref().is_some_and(|each| each.inlay_hint.is_some());
    json!({
        "textDocumentSync": {"openClose": true, "change": protocol::TextDocumentSyncKind::Full},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "completionProvider": {"triggerCharacters": ["."]},
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        (if has_hints { "inlayHintProvider" } else { "codeLensProvider" }): {"resolveProvider": false},
    })
}

impl Server<'_> {
    fn respond(&self, request: Request) -> Response {
        let method = request.method.clone();
        match Asked::from(&*method) {
            Asked::TextDocumentHover => self.answer::<protocol::HoverRequest>(request, |document, asked| {
                Ok(navigate::hover(document, asked.text_document_position_params.position))
            }),
            Asked::TextDocumentDefinition => {
                self.answer::<protocol::DefinitionRequest>(request, |document, asked| {
                    Ok(navigate::definition(document, asked.text_document_position_params.position)
                        .map(|location| protocol::Definition::from(location).into()))
                })
            }
            Asked::TextDocumentReferences => {
                self.answer::<protocol::ReferencesRequest>(request, |document, asked| {
                    let position = asked.text_document_position_params.position;
                    Ok(navigate::references(document, position, asked.context.include_declaration))
                })
            }
            Asked::TextDocumentPrepareRename => {
                self.answer::<protocol::PrepareRenameRequest>(request, |document, asked| {
                    let found = document
                        .buffer
                        .name_at(document.offset(asked.text_document_position_params.position));
                    Ok(found.map(|(span, _)| document.range(span).into()))
                })
            }
            Asked::TextDocumentRename => {
                self.answer::<protocol::RenameRequest>(request, |document, asked| {
                    navigate::rename(document, asked.text_document_position_params.position, &asked.new_name)
                        .map(Some)
                })
            }
            Asked::TextDocumentCompletion => {
                self.answer::<protocol::CompletionRequest>(request, |document, asked| {
                    Ok(Some(complete::names(document, asked.text_document_position_params.position).into()))
                })
            }
            Asked::TextDocumentDocumentSymbol => self
                .answer::<protocol::DocumentSymbolRequest>(request, |document, _| {
                    Ok(Some(navigate::symbols(document).into()))
                }),
            Asked::TextDocumentFormatting => self
                .answer::<protocol::DocumentFormattingRequest>(request, |document, _| {
                    Ok(document.formatted())
                }),
            Asked::TextDocumentCodeAction => self
                .answer::<protocol::CodeActionRequest>(request, |document, asked| {
                    Ok(Some(verdicts::fixes(document, asked.range)))
                }),
            Asked::TextDocumentInlayHint => self
                .answer::<protocol::InlayHintRequest>(request, |document, asked| {
                    Ok(Some(verdicts::hints(document, asked.range)))
                }),
            Asked::TextDocumentCodeLens => self
                .answer::<protocol::CodeLensRequest>(request, |document, _| {
                    Ok(Some(verdicts::lenses(document)))
                }),
            other => {
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("no method {other}"))
            }
        }
    }

    /// Every request here is about one open document.
    fn answer<R: protocol::Request>(
        &self,
        Request { id, params, .. }: Request,
        handle: impl FnOnce(&Document, R::Params) -> Result<R::Result, String>,
    ) -> Response {
        let named = serde_json::from_value::<TextDocumentIdentifier>(params["textDocument"].clone());
        let document = named.ok().and_then(|named| self.documents.get(&named.uri.0));
        let answer = match (document, serde_json::from_value(params)) {
            (_, Err(error)) => Err((ErrorCode::InvalidParams, error.to_string())),
            (None, _) => Err((ErrorCode::InvalidParams, "this document is not open".into())),
            (Some(document), Ok(asked)) => {
                handle(document, asked).map_err(|why| (ErrorCode::RequestFailed, why))
            }
        };
        match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, why)) => Response::new_err(id, code as i32, why),
        }
    }

    /// A notification cannot be answered, so one that is unknown or malformed is passed over.
    fn take_notice(&mut self, Notification { method, params }: Notification) -> Ended {
        match Notice::from(&*method) {
            Notice::TextDocumentDidOpen => {
                let Ok(protocol::DidOpenTextDocumentParams { text_document: opened }) =
                    serde_json::from_value(params)
                else {
                    return Ok(());
                };
                self.read(opened.uri, opened.version, &opened.text)
            }
            Notice::TextDocumentDidChange => {
                let Ok(protocol::DidChangeTextDocumentParams { text_document: changed, content_changes }) =
                    serde_json::from_value(params)
                else {
                    return Ok(());
                };
                let Some(Change::TextDocumentContentChangeWholeDocument(whole)) = content_changes.last()
                else {
                    return Ok(());
                };
                self.read(changed.text_document_identifier.uri, changed.version, &whole.text)
            }
            Notice::TextDocumentDidClose => {
                let Ok(protocol::DidCloseTextDocumentParams { text_document: closed }) =
                    serde_json::from_value(params)
                else {
                    return Ok(());
                };
                self.documents.remove(&closed.uri.0);
                self.publish(PublishDiagnosticsParams::new(closed.uri, None, Vec::new()))
            }
            _ => Ok(()),
        }
    }

    fn read(&mut self, uri: Uri, version: i32, text: &str) -> Ended {
        // This ends the prover of the earlier text.
        self.documents.remove(&uri.0);
        self.texts_seen += 1;
        let mut document = Document::new(uri, version, self.texts_seen, text, &self.options);
        if document.buffer.errors().is_empty() {
            let key = document.buffer.meaning_sha256();
            let evidence =
                self.kept.iter().find(|(kept, _)| *kept == key).map(|(_, evidence)| evidence.clone());
            let job = Job { source: document.buffer.source.clone(), path: document.path.clone(), evidence };
            match ProverProcess::start(&job, document.number, self.results.clone()) {
                Ok(prover) => document.prover = Some(prover),
                Err(error) => {
                    document.findings = Annotations::failure(format!("cannot start the prover: {error}"))
                }
            }
        }
        self.publish(verdicts::diagnostics(&document))?;
        self.documents.insert(document.uri.0.clone(), document);
        Ok(())
    }

    fn take_result(&mut self, (number, mut findings): (u64, Annotations)) -> Ended {
        let Some(document) = self.documents.values_mut().find(|each| each.number == number) else {
            return Ok(());
        };
        if let Some(evidence) = findings.evidence.take() {
            self.kept.push_front((document.buffer.meaning_sha256(), evidence));
            self.kept.truncate(KEPT_TEXTS);
        }
        document.findings = findings;
        let diagnostics = verdicts::diagnostics(document);
        self.publish(diagnostics)?;
        let workspace = self.client.workspace.clone().unwrap_or_default();
        let refreshes = [
            (Asked::WorkspaceInlayHintRefresh, workspace.inlay_hint.and_then(|each| each.refresh_support)),
            (Asked::WorkspaceCodeLensRefresh, workspace.code_lens.and_then(|each| each.refresh_support)),
        ];
        for (method, _) in refreshes.into_iter().filter(|(_, is_supported)| *is_supported == Some(true)) {
            self.requests_sent += 1;
            self.connection.sender.send(Request::new(self.requests_sent.into(), method.into(), ()).into())?;
        }
        Ok(())
    }

    fn publish(&self, diagnostics: PublishDiagnosticsParams) -> Ended {
        let notification = Notification::new(Notice::TextDocumentPublishDiagnostics.into(), diagnostics);
        Ok(self.connection.sender.send(notification.into())?)
    }
}
