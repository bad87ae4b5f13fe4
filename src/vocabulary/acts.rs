//! What a line does, how it sounds, and the part that an actor has in it.

named! {
    /// A dialogue act: CrossTalk's 23, then those that screenplays need besides.
    Act {
        Admire, Attack, BadJoke, Boast, Calm, Chide, Command, Congratulate, Console, Correct, Criticize, Doubt,
        Defend, Encourage, Excuse, GoodJoke, Insult, Mock, Praise, Regret, Reproach, Sulk, Tease,
        Inform, Ask, Greet, Farewell, Thank, Agree, Refuse, Plead, Warn, Threaten,
        Accuse, Confess, Promise, Offer, Complain, Lament, Worry, Exclaim, Endear, Rejoice,
    }
}

named! {
    /// What the words alone convey.
    Tone { Neutral, Joy, Sadness, Anger, Fear, Disgust, Surprise }
}

named! {
    /// An actor's part in a moment. In a wordless one, the speaker is whoever does the deed.
    Role { Speaker, Addressee, Bystander }
}

named! {
    /// What kind of thing an actor responds to: a line, somebody's deed, or an object's event.
    Stimulus { Speech, Deed, Event }
}

named! {
    /// The tracks of a performance. Cues on different channels run side by side.
    Channel { Speech, Face, Gaze, Head, Torso, Blink, Camera, Gesture, Body }
}

named! {
    /// Where an action sends the eyes. `Other` is a third person, `Object` the thing that the moment is about.
    Sight { Target, Other, Object, Away, Down, Up }
}

named! {
    /// How the film goes from one shot to the next.
    Transition { Cut, FadeIn, FadeOut, Dissolve }
}

named! {
    /// How a shot frames its subject, the widest first. `Full` is from head to foot, and `Medium` from the waist.
    /// An `Insert` is of a prop, and a `PointOfView` is what the subject sees.
    Framing { Establishing, Full, TwoShot, Medium, OverShoulder, Close, Reaction, Insert, PointOfView }
}

/// A camera that the director has placed by hand.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CameraPlace {
    pub position: [f32; 3],
    pub target: [f32; 3],
    /// Vertical, in radians.
    pub field: f32,
}

impl CameraPlace {
    /// Whether a picture can be taken from it.
    pub fn is_sound(&self) -> bool {
        const FURTHEST_METRES: f32 = 1000.0;
        let across = (self.position[0] - self.target[0]).hypot(self.position[2] - self.target[2]);
        let is_on_the_set = self.position.iter().chain(&self.target).all(|metres| metres.abs() < FURTHEST_METRES);
        is_on_the_set && across > 0.01 && (0.01..3.0).contains(&self.field)
    }
}
