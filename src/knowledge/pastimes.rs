//! What a live actor may do when nothing is asked of it.

use crate::vocabulary::{Desire, Posture};
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pastime {
    pub action: String,
    /// It is as likely as the strongest of these is pressing.
    pub serves: Vec<Desire>,
    pub weight: f32,
    /// It is done to somebody for whom liking, less any grudge, is within this range.
    pub liking: Option<(f32, f32)>,
    /// It is not done before anybody whose status is higher than the actor's by more than this.
    pub before_status: f32,
    pub from: Option<Posture>,
    /// Words of a name or a title, such as "guard": those who alone do it, and those who never do.
    pub roles: Vec<String>,
    pub not_roles: Vec<String>,
}

impl Default for Pastime {
    fn default() -> Self {
        Self {
            action: String::new(),
            serves: Vec::new(),
            weight: 1.0,
            liking: None,
            before_status: 1.0,
            from: None,
            roles: Vec::new(),
            not_roles: Vec::new(),
        }
    }
}
