//! The analysis record of a scene.

use serde::{Deserialize, Serialize};

named! {
    /// What a scene is about.
    #[derive(Default)]
    Theme {
        #[default] Conversation, Quarrel, Interrogation, Romance, Comedy, Grief, Conspiracy, Celebration, Breakup,
        Danger, Confession, Negotiation, Reconciliation, Crisis,
    }
}

named! {
    /// How much hangs on a scene.
    #[derive(Default)]
    Stakes { Low, #[default] Medium, High }
}

impl Stakes {
    /// How many times more strongly than usual the situation is felt.
    pub fn scale(self) -> f32 {
        match self {
            Self::Low => 0.75,
            Self::Medium => 1.0,
            Self::High => 1.25,
        }
    }
}

named! {
    /// What a character fears from a scene.
    Dread { Loss, Exposure, Rejection, Harm, Failure, Blame, Humiliation }
}

named! {
    /// The kind of set. `Cell` is any bare official room; `Other` is a plain studio.
    #[derive(Default)]
    Place { Home, Work, Street, Outdoors, Shore, Bar, Vehicle, Cell, Hospital, #[default] Other }
}

named! {
    #[derive(Default)]
    Hour { Dawn, #[default] Day, Dusk, Night }
}

named! {
    /// How large the playing is.
    #[derive(Default)]
    Style { Restrained, #[default] Natural, Exaggerated }
}

named! {
    /// Whether the characters pull together or against each other.
    #[derive(Default)]
    Stance { #[default] Cooperation, Competition }
}

/// The record as a writer gives it: what is left out is inferred.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Analysis {
    pub theme: Option<Theme>,
    pub place: Option<Place>,
    pub time: Option<Hour>,
    pub style: Option<Style>,
    pub stance: Option<Stance>,
}

impl Analysis {
    pub fn or(self, other: Self) -> Self {
        Self {
            theme: self.theme.or(other.theme),
            place: self.place.or(other.place),
            time: self.time.or(other.time),
            style: self.style.or(other.style),
            stance: self.stance.or(other.stance),
        }
    }
}

/// The complete record.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Circumstances {
    pub theme: Theme,
    pub place: Place,
    pub time: Hour,
    pub style: Style,
    pub stance: Stance,
}

impl Circumstances {
    pub fn change(&mut self, to: Analysis) {
        self.theme = to.theme.unwrap_or(self.theme);
        self.place = to.place.unwrap_or(self.place);
        self.time = to.time.unwrap_or(self.time);
        self.style = to.style.unwrap_or(self.style);
        self.stance = to.stance.unwrap_or(self.stance);
    }
}
