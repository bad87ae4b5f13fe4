//! The things on the set.

use crate::vocabulary::*;
use bevy::prelude::Component;
use std::collections::BTreeMap;

#[derive(Component, Debug, Clone)]
pub struct SmartObject {
    pub name: String,
    pub holder: Option<String>,
    pub attributes: BTreeMap<String, String>,
    /// When its last event was.
    pub changed: Option<Millis>,
}
