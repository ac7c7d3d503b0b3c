//! Reads a multipart body within the size limits.

use axum::http::{HeaderMap, header};
use multer::Multipart;

use crate::MAX_INPUT_BYTES;

/// All parts together. What follows an oversize file is still read, so that the reply can keep it.
const MAX_BODY_BYTES: usize = 4 * MAX_INPUT_BYTES;

/// A full grid has 100,000 fields.
const MAX_PARTS: usize = 110_000;

#[derive(Debug, Default)]
pub struct Submission {
    /// In the order of the page.
    pub fields: Vec<(String, String)>,
    pub file: Option<File>,
    /// False when the body was cut off, malformed or past the limits.
    pub is_whole: bool,
}

#[derive(Debug)]
pub struct File {
    pub name: String,
    /// `None` when it is past the size limit.
    pub bytes: Option<Vec<u8>>,
}

pub fn boundary(headers: &HeaderMap) -> Option<String> {
    multer::parse_boundary(headers.get(header::CONTENT_TYPE)?.to_str().ok()?).ok()
}

impl Submission {
    /// Keeps what arrived before any fault.
    pub async fn read(mut multipart: Multipart<'_>) -> Self {
        let mut submission = Self::default();
        submission.is_whole = submission.read_parts(&mut multipart).await.is_some();
        submission
    }

    async fn read_parts(&mut self, multipart: &mut Multipart<'_>) -> Option<()> {
        let mut budget = MAX_BODY_BYTES;
        while let Some(mut part) = multipart.next_field().await.ok()? {
            let (name, file_name) = (part.name()?.to_owned(), part.file_name().map(str::to_owned));
            // A file input with nothing chosen is sent with an empty name.
            let file_name = file_name.filter(|name| !name.is_empty());
            if let Some(name) = &file_name {
                self.file = Some(File { name: name.clone(), bytes: None });
            }
            let mut bytes = Some(Vec::new());
            while let Some(chunk) = part.chunk().await.ok()? {
                budget = budget.checked_sub(chunk.len())?;
                bytes = bytes.filter(|bytes| file_name.is_none() || bytes.len() + chunk.len() <= MAX_INPUT_BYTES);
                bytes.iter_mut().for_each(|bytes| bytes.extend_from_slice(&chunk));
            }
            match file_name {
                Some(name) => self.file = Some(File { name, bytes }),
                None if self.fields.len() < MAX_PARTS => self.fields.push((name, String::from_utf8(bytes?).ok()?)),
                None => return None,
            }
        }
        Some(())
    }

    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
    }
}
