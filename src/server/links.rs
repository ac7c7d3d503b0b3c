//! Making, opening and deleting links, for the page and the API alike.

use std::num::NonZeroU32;

use axum::http::StatusCode;
use governor::clock::Clock;

use super::{Site, Visitor, work};
use crate::analysis;
use crate::refusal::Refusal;
use crate::report::Report;
use crate::share::{Content, Link, LinkError, MAX_CARRIED_LENGTH};

/// Each time a stored link passes another this many bytes, it counts as one more.
const BYTES_PER_LINK: usize = 256 << 10;

/// A link that is ready to hand out.
#[derive(Clone, Debug)]
pub struct Made {
    pub link: String,
    /// `None` when the link carries its own data.
    pub delete_key: Option<String>,
}

pub struct Opened {
    pub content: Content,
    /// A later release may refuse what an earlier one took.
    pub report: Result<Report, Refusal>,
    pub is_stored: bool,
}

impl Visitor {
    /// Hands out `link` itself if it is short enough, unless it is to be stored anyway.
    pub async fn publish(&self, link: String, store: bool) -> Result<Made, LinkError> {
        if !store && link.len() <= MAX_CARRIED_LENGTH {
            return Ok(Made { link, delete_key: None });
        }
        self.charge(link.len())?;
        let (id, key) = self.site.store.put(&link).await?;
        Ok(Made { link: Link::Stored(id).to_string(), delete_key: Some(key) })
    }

    fn charge(&self, bytes: usize) -> Result<(), LinkError> {
        let limiter = &self.site.link_limiter;
        if limiter.len() > 10_000 {
            limiter.retain_recent();
        }
        let cost =
            NonZeroU32::MIN.saturating_add((bytes / BYTES_PER_LINK) as u32).min(self.site.settings.links_per_hour);
        match limiter.check_key_n(&self.client, cost) {
            Ok(Err(wait)) => {
                Err(LinkError::TooMany { seconds: wait.wait_time_from(limiter.clock().now()).as_secs() + 1 })
            }
            _ => Ok(()),
        }
    }
}

impl Site {
    pub async fn open(&self, link: &str) -> Result<Opened, LinkError> {
        let (carried, is_stored) = match Link::parse(link)? {
            Link::Stored(id) => (self.store.get(id).await?, true),
            // Concord makes none this long, and a longer one could unpack to far more.
            Link::Carried(_) if link.len() > MAX_CARRIED_LENGTH => return Err(LinkError::Damaged),
            Link::Carried(_) => (link.to_owned(), false),
        };
        let open = move || {
            let content = Link::parse(&carried)?.unpack()?;
            let mut report = analysis::report(&content.dataset, &content.options);
            report.iter_mut().for_each(|report| report.explain(&content.dataset, &content.options));
            Ok(Opened { report, content, is_stored })
        };
        work::run(open).await.unwrap_or(Err(LinkError::Damaged))
    }

    pub async fn delete(&self, link: &str, key: &str) -> Result<(), LinkError> {
        match Link::parse(link)? {
            Link::Stored(id) => self.store.delete(id, key).await,
            Link::Carried(_) => Err(LinkError::NotStored),
        }
    }
}

impl LinkError {
    pub(super) fn status(self) -> StatusCode {
        match self {
            Self::Damaged | Self::NotStored => StatusCode::BAD_REQUEST,
            Self::TooNew => StatusCode::UNPROCESSABLE_ENTITY,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Unknown => StatusCode::NOT_FOUND,
            Self::Deleted => StatusCode::GONE,
            Self::WrongKey => StatusCode::FORBIDDEN,
            Self::StoreFull | Self::StoreDown => StatusCode::SERVICE_UNAVAILABLE,
            Self::TooMany { .. } => StatusCode::TOO_MANY_REQUESTS,
        }
    }

    /// In seconds.
    pub(super) fn retry_after(self) -> Option<u64> {
        match self {
            Self::StoreFull => Some(3600),
            Self::StoreDown => Some(10),
            Self::TooMany { seconds } => Some(seconds),
            _ => None,
        }
    }
}
