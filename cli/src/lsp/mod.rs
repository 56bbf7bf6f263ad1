//! The language server. This loop only runs the static checks and answers questions; proving is in `prover`.

mod complete;
mod document;
mod findings;
mod navigate;
mod prover;
mod uris;
mod verdicts;

use std::collections::{BTreeMap, VecDeque};

use crossbeam_channel::{Sender, select_biased};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{ClientCapabilities, PublishDiagnosticsParams, TextDocumentIdentifier, Uri};
use proof_manifest::Options;
use proof_manifest::internal::evidence_key;
use serde_json::{Value, json};

use crate::failure::Status;
use document::Document;
use findings::Annotations;
pub use prover::prove;
use prover::{Job, ProverProcess};
use uris::Spellings;

type Ended<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Evidence is kept for so many texts, so that undoing an edit needs no search.
const KEPT_TEXTS: usize = 32;

struct Server<'c> {
    connection: &'c Connection,
    client: ClientCapabilities,
    options: Options,
    /// By their URIs.
    documents: BTreeMap<String, Document>,
    spellings: Spellings,
    /// Keys and evidence, the newest first.
    kept: VecDeque<(String, String)>,
    /// Where provers send what they find, with the number of the text that it is about.
    results: Sender<(u64, Annotations)>,
    texts_seen: u64,
    requests_sent: i32,
}

/// A client that leaves without `shutdown` gets the status 1, as the protocol asks.
pub fn serve(options: Options) -> Ended<Status> {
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
    let (documents, spellings, kept) = Default::default();
    let mut server = Server {
        connection,
        client,
        options,
        documents,
        spellings,
        kept,
        results,
        texts_seen: 0,
        requests_sent: 0,
    };
    loop {
        select_biased! {
            recv(connection.receiver) -> message => match message {
                Ok(Message::Request(request)) if request.method == request::Shutdown::METHOD => {
                    drop(server);
                    return shut_down(connection, request.id);
                }
                Ok(Message::Request(mut request)) => {
                    server.spellings.escape(&mut request.params);
                    connection.sender.send(server.respond(request).into())?
                }
                Ok(Message::Notification(mut notification)) => {
                    server.spellings.escape(&mut notification.params);
                    server.take_notice(notification)?
                }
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
            Message::Notification(notification) if notification.method == notice::Exit::METHOD => break,
            Message::Notification(_) | Message::Response(_) => {}
        }
    }
    Ok(Status::AllIsWell)
}

fn capabilities(client: &ClientCapabilities) -> Value {
    // Verdicts are shown in one way only.
    let has_hints = client.text_document.as_ref().is_some_and(|each| each.inlay_hint.is_some());
    json!({
        "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL},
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
        use request::*;
        match &*request.method {
            HoverRequest::METHOD => self.answer::<HoverRequest>(request, |document, asked| {
                Ok(navigate::hover(document, asked.text_document_position_params.position))
            }),
            GotoDefinition::METHOD => self.answer::<GotoDefinition>(request, |document, asked| {
                Ok(navigate::definition(document, asked.text_document_position_params.position)
                    .map(Into::into))
            }),
            References::METHOD => self.answer::<References>(request, |document, asked| {
                let position = asked.text_document_position.position;
                Ok(navigate::references(document, position, asked.context.include_declaration))
            }),
            PrepareRenameRequest::METHOD => {
                self.answer::<PrepareRenameRequest>(request, |document, asked| {
                    let found = document.name_at(asked.position);
                    Ok(found.map(|(span, _)| lsp_types::PrepareRenameResponse::Range(document.range(span))))
                })
            }
            Rename::METHOD => self.answer::<Rename>(request, |document, asked| {
                navigate::rename(document, asked.text_document_position.position, &asked.new_name).map(Some)
            }),
            Completion::METHOD => self.answer::<Completion>(request, |document, asked| {
                Ok(Some(complete::names(document, asked.text_document_position.position).into()))
            }),
            DocumentSymbolRequest::METHOD => self.answer::<DocumentSymbolRequest>(request, |document, _| {
                Ok(Some(navigate::symbols(document).into()))
            }),
            Formatting::METHOD => self.answer::<Formatting>(request, |document, _| Ok(document.formatted())),
            CodeActionRequest::METHOD => self.answer::<CodeActionRequest>(request, |document, asked| {
                Ok(Some(verdicts::fixes(document, asked.range)))
            }),
            InlayHintRequest::METHOD => self.answer::<InlayHintRequest>(request, |document, asked| {
                Ok(Some(verdicts::hints(document, asked.range)))
            }),
            CodeLensRequest::METHOD => {
                self.answer::<CodeLensRequest>(request, |document, _| Ok(Some(verdicts::lenses(document))))
            }
            other => {
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("no method {other}"))
            }
        }
    }

    /// Every request here is about one open document.
    fn answer<R: request::Request>(
        &self,
        Request { id, params, .. }: Request,
        handle: impl FnOnce(&Document, R::Params) -> Result<R::Result, String>,
    ) -> Response {
        let named = serde_json::from_value::<TextDocumentIdentifier>(params["textDocument"].clone());
        let document = named.ok().and_then(|named| self.documents.get(named.uri.as_str()));
        let answer = match (document, serde_json::from_value(params)) {
            (_, Err(error)) => Err((ErrorCode::InvalidParams, error.to_string())),
            (None, _) => Err((ErrorCode::InvalidParams, "this document is not open".into())),
            (Some(document), Ok(asked)) => {
                handle(document, asked).map_err(|why| (ErrorCode::RequestFailed, why))
            }
        };
        match answer {
            Ok(result) => {
                let mut result = json!(result);
                self.spellings.restore(&mut result);
                Response::new_ok(id, result)
            }
            Err((code, why)) => Response::new_err(id, code as i32, why),
        }
    }

    /// A notification cannot be answered, so one that is unknown or malformed is passed over.
    fn take_notice(&mut self, Notification { method, params }: Notification) -> Ended {
        match &*method {
            notice::DidOpenTextDocument::METHOD => {
                let Ok(lsp_types::DidOpenTextDocumentParams { text_document: opened }) =
                    serde_json::from_value(params)
                else {
                    return Ok(());
                };
                self.read(opened.uri, opened.version, &opened.text)
            }
            notice::DidChangeTextDocument::METHOD => {
                let Ok(lsp_types::DidChangeTextDocumentParams { text_document: changed, content_changes }) =
                    serde_json::from_value(params)
                else {
                    return Ok(());
                };
                content_changes
                    .last()
                    .map_or(Ok(()), |change| self.read(changed.uri, changed.version, &change.text))
            }
            notice::DidCloseTextDocument::METHOD => {
                let Ok(lsp_types::DidCloseTextDocumentParams { text_document: closed }) =
                    serde_json::from_value(params)
                else {
                    return Ok(());
                };
                self.documents.remove(closed.uri.as_str());
                self.publish(PublishDiagnosticsParams::new(closed.uri, Vec::new(), None))
            }
            _ => Ok(()),
        }
    }

    fn read(&mut self, uri: Uri, version: i32, text: &str) -> Ended {
        // This ends the prover of the earlier text.
        self.documents.remove(uri.as_str());
        self.texts_seen += 1;
        let mut document = Document::new(uri, version, self.texts_seen, text, &self.options);
        if document.analysis.contract.is_ok() {
            let key = evidence_key(&document.source);
            let evidence =
                self.kept.iter().find(|(kept, _)| *kept == key).map(|(_, evidence)| evidence.clone());
            let job = Job { source: document.source.clone(), evidence };
            match ProverProcess::start(&job, document.number, self.results.clone()) {
                Ok(prover) => document.prover = Some(prover),
                Err(error) => {
                    document.findings = Annotations::failure(format!("cannot start the prover: {error}"))
                }
            }
        }
        self.publish(verdicts::diagnostics(&document))?;
        self.documents.insert(document.uri.as_str().into(), document);
        Ok(())
    }

    fn take_result(&mut self, (number, mut findings): (u64, Annotations)) -> Ended {
        let Some(document) = self.documents.values_mut().find(|each| each.number == number) else {
            return Ok(());
        };
        if let Some(evidence) = findings.evidence.take() {
            self.kept.push_front((evidence_key(&document.source), evidence));
            self.kept.truncate(KEPT_TEXTS);
        }
        document.findings = findings;
        let diagnostics = verdicts::diagnostics(document);
        self.publish(diagnostics)?;
        let workspace = self.client.workspace.clone().unwrap_or_default();
        let refreshes = [
            (
                request::InlayHintRefreshRequest::METHOD,
                workspace.inlay_hint.and_then(|each| each.refresh_support),
            ),
            (request::CodeLensRefresh::METHOD, workspace.code_lens.and_then(|each| each.refresh_support)),
        ];
        for (method, _) in refreshes.into_iter().filter(|(_, is_supported)| *is_supported == Some(true)) {
            self.requests_sent += 1;
            self.connection.sender.send(Request::new(self.requests_sent.into(), method.into(), ()).into())?;
        }
        Ok(())
    }

    fn publish(&self, diagnostics: PublishDiagnosticsParams) -> Ended {
        let mut diagnostics = json!(diagnostics);
        self.spellings.restore(&mut diagnostics);
        Ok(self
            .connection
            .sender
            .send(Notification::new(notice::PublishDiagnostics::METHOD.into(), diagnostics).into())?)
    }
}
