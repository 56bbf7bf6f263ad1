//! An XML document as a tree. It has no document type, and so no entity of its own.

use encoding_rs::{Encoding, UTF_8};
use proof_manifest_seal::limits::{XML_DEPTH, XML_ELEMENTS};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::ResolveResult;
use quick_xml::{NsReader, XmlVersion};

use crate::error::{Excess, LogFault, Unreadable};

/// How the namespaces of UBL and of CII begin.
const NAMESPACES: [&str; 2] =
    ["urn:oasis:names:specification:ubl:schema:xsd:", "urn:un:unece:uncefact:data:standard:"];
const KEPT_ATTRIBUTES: [&str; 3] = ["currencyID", "unitCode", "format"];
const MOST_TAG_BYTES: usize = 8_192;

#[derive(Default)]
pub struct Element {
    /// Without its prefix, and empty if it is of a foreign namespace.
    pub name: String,
    pub line: u64,
    pub text: String,
    attributes: Vec<(&'static str, String)>,
    pub children: Vec<Element>,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(each, _)| *each == name).map(|(_, value)| value.trim())
    }

    /// Those at the end of a path such as `Item/Name`.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |found, name| {
            found.into_iter().flat_map(|each| &each.children).filter(|child| child.name == name).collect()
        })
    }
}

pub fn parse(bytes: &[u8]) -> Result<Element, LogFault> {
    let (text, encoding, is_damaged) = declared_encoding(bytes)?.decode(bytes);
    if is_damaged {
        return Err(LogFault::at(0, Unreadable::NoXml(format!("its bytes are not {}", encoding.name()))));
    }
    let mut xml = NsReader::from_str(&text);
    xml.config_mut().expand_empty_elements = true;
    let (mut tree, mut line, mut counted) = (Tree { open: vec![Element::default()], elements: 0 }, 1, 0);
    loop {
        let start = (xml.buffer_position() as usize).clamp(counted, text.len());
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..start]).count() as u64;
        counted = start;
        let (namespace, event) =
            xml.read_resolved_event().map_err(|error| LogFault::at(line, no_xml(error)))?;
        if event == Event::Eof {
            return tree.root().map_err(|cause| LogFault::at(line, cause));
        }
        tree.take(&namespace, &event, line).map_err(|cause| LogFault::at(line, cause))?;
    }
}

fn declared_encoding(bytes: &[u8]) -> Result<&'static Encoding, LogFault> {
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(bytes).read_event() else {
        return Ok(UTF_8);
    };
    let Some(Ok(label)) = declaration.encoding() else { return Ok(UTF_8) };
    // What can be read without a BOM is not UTF-16, whatever it says.
    let encoding = Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding);
    encoding.ok_or_else(|| LogFault::at(1, Unreadable::UnknownEncoding(label.into())))
}

fn no_xml(cause: impl ToString) -> Unreadable {
    Unreadable::NoXml(cause.to_string())
}

struct Tree {
    /// The document, and the elements that have not ended.
    open: Vec<Element>,
    elements: usize,
}

impl Tree {
    fn take(&mut self, namespace: &ResolveResult, event: &Event, line: u64) -> Result<(), Unreadable> {
        match event {
            Event::DocType(_) => return Err(Unreadable::DocumentType),
            Event::Start(tag) => self.start(namespace, tag, line)?,
            Event::End(_) => {
                if let Some((ended, parent)) = self.open.pop().zip(self.open.last_mut()) {
                    parent.children.push(ended);
                }
            }
            Event::Text(text) => self.add_text(&text.xml10_content()),
            Event::CData(text) => self.add_text(&text.xml10_content()),
            Event::GeneralRef(name) => match name.resolve_char_ref().map_err(no_xml)? {
                Some(character) => self.add_text(character.encode_utf8(&mut [0; 4])),
                None => self.add_text(
                    resolve_xml_entity(name)
                        .ok_or_else(|| no_xml(format!("`&{};` is not defined", &**name)))?,
                ),
            },
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, namespace: &ResolveResult, tag: &BytesStart, line: u64) -> Result<(), Unreadable> {
        self.elements += 1;
        if self.elements > XML_ELEMENTS || self.open.len() > XML_DEPTH || tag.len() > MOST_TAG_BYTES {
            return Err(Excess::Xml(MOST_TAG_BYTES).into());
        }
        let is_standard = matches!(namespace, ResolveResult::Bound(bound) if NAMESPACES.iter().any(|start| bound.0.starts_with(start)));
        let mut element = Element { line, ..Element::default() };
        if is_standard {
            element.name = tag.local_name().as_ref().into();
            for attribute in tag.attributes() {
                let attribute = attribute.map_err(no_xml)?;
                if let Some(name) = KEPT_ATTRIBUTES.into_iter().find(|name| *name == attribute.key.0) {
                    element.attributes.push((
                        name,
                        attribute.normalized_value(XmlVersion::Implicit1_0).map_err(no_xml)?.into(),
                    ));
                }
            }
        }
        self.open.push(element);
        Ok(())
    }

    /// An attachment is no part of any line, and thousands of invoices may be open at once.
    fn add_text(&mut self, text: &str) {
        let is_kept = |element: &&mut Element| {
            let is_leading_space = element.text.is_empty() && text.trim().is_empty();
            !element.name.ends_with("BinaryObject") && !is_leading_space
        };
        self.open.last_mut().filter(is_kept).into_iter().for_each(|element| element.text.push_str(text));
    }

    fn root(mut self) -> Result<Element, Unreadable> {
        match &mut self.open[..] {
            [document] if document.children.len() == 1 => Ok(document.children.remove(0)),
            [_] => Err(no_xml("it does not have one root element")),
            _ => Err(no_xml("it is cut short")),
        }
    }
}
