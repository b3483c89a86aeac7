//! A `chase`, `ignore` or `attach` of a body that is not there yet.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jostle::BodyId;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::json::{Body, Chase, Form, Reference};

/// The keys of one body that wait for another.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Links {
    chase: Option<Chase>,
    ignore: Option<Reference>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    attach: Option<Reference>,
}

impl Links {
    fn targets(&self) -> impl Iterator<Item = (&'static str, &Reference)> {
        let chased = self.chase.as_ref().and_then(Chase::body).map(|body| ("chase", body));
        let others = [("ignore", &self.ignore), ("attach", &self.attach)];
        chased.into_iter().chain(others.into_iter().filter_map(|(key, body)| Some((key, body.as_ref()?))))
    }
}

/// Who waits for whom.
#[derive(Clone, Debug, Default)]
pub(crate) struct Waiting {
    links: BTreeMap<BodyId, Links>,
    waiters: HashMap<Reference, BTreeSet<BodyId>>,
}

impl Waiting {
    /// Notes that `keys` were given to a body: they replace what it waited for, and wait if they must.
    pub(crate) fn update(&mut self, id: BodyId, keys: &Body, is_absent: impl Fn(&Reference) -> bool) {
        let mut links = self.remove(id);
        if let Some(chase) = &keys.chase {
            links.chase = chase.clone().filter(|chase| chase.body().is_some_and(&is_absent));
        }
        if let Some(ignore) = &keys.ignore {
            links.ignore = ignore.clone().filter(&is_absent);
        }
        if let Some(attach) = &keys.attach {
            links.attach = attach.clone().filter(&is_absent);
        }
        self.insert(id, links);
    }

    /// The bodies that wait for `target`.
    pub(crate) fn waiters(&self, target: &Reference) -> Vec<BodyId> {
        self.waiters.get(target).into_iter().flatten().copied().collect()
    }

    /// Ends a body's wait, and gives the keys that were held back.
    pub(crate) fn release(&mut self, id: BodyId) -> Body {
        let Links { chase, ignore, attach } = self.remove(id);
        Body { chase: chase.map(Some), ignore: ignore.map(Some), attach: attach.map(Some), ..Body::default() }
    }

    /// Each waiting body, with the key and the body that it waits for.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (BodyId, &'static str, &Reference)> {
        self.links.iter().flat_map(|(&id, links)| links.targets().map(move |(key, target)| (id, key, target)))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    fn insert(&mut self, id: BodyId, links: Links) {
        for (_, target) in links.targets() {
            self.waiters.entry(target.clone()).or_default().insert(id);
        }
        if links.targets().next().is_some() {
            self.links.insert(id, links);
        }
    }

    fn remove(&mut self, id: BodyId) -> Links {
        let links = self.links.remove(&id).unwrap_or_default();
        for (_, target) in links.targets() {
            if self.waiters.get_mut(target).is_some_and(|waiters| waiters.remove(&id) && waiters.is_empty()) {
                self.waiters.remove(target);
            }
        }
        links
    }
}

impl Serialize for Waiting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.links.iter().map(|(&id, links)| (Form(id), links)))
    }
}

impl<'de> Deserialize<'de> for Waiting {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut waiting = Self::default();
        for (Form(id), links) in Vec::<(Form<BodyId>, Links)>::deserialize(deserializer)? {
            waiting.insert(id, links);
        }
        Ok(waiting)
    }
}
