//! The actions of the repertoire whose consequences the grammar follows.

pub const SIT: &str = "sit";
pub const LIE_DOWN: &str = "lie_down";
pub const KNEEL: &str = "kneel";
pub const PACE: &str = "pace";
pub const STAND: &str = "stand";
pub const APPROACH: &str = "approach";
/// An approach to scenery.
pub const CROSS: &str = "cross_the_room";
pub const STEP_BACK: &str = "step_back";
pub const TURN_AWAY: &str = "turn_away";
pub const POINT: &str = "point";
pub const PICK_UP: &str = "pick_up";
pub const PUT_DOWN: &str = "put_down";
pub const DROP: &str = "drop_object";
pub const THROW: &str = "throw_object";
pub const POUR: &str = "pour";
pub const WORK_ON: &str = "work_on_object";
pub const WORK_AT: &str = "work_at";
pub const MIME_WORK: &str = "reach_out";
pub const OPEN_DOOR: &str = "open_door";
pub const SHUT_DOOR: &str = "shut_door";
pub const OPEN_FURNITURE: &str = "open_furniture";
pub const SHUT_FURNITURE: &str = "shut_furniture";
pub const BRANDISH: &str = "brandish_object";
pub const GIVE: &str = "give";
pub const TAKE_OUT: &str = "take_out";
pub const PUT_AWAY: &str = "put_away";
pub const HOLD: &str = "hold";
pub const DRINK: &str = "sip_drink";
pub const EAT: &str = "eat_food";
pub const READ: &str = "read_object";
pub const CALL: &str = "take_call";
pub const LOWER: &str = "lower_object";
pub const LAY_HAND_ON: &str = "lay_hand_on";
pub const USE_ON_SELF: &str = "use_on_self";
pub const USE_ON_ANOTHER: &str = "use_on_another";
pub const USE_ON_FURNITURE: &str = "use_on_furniture";
pub const USE_ON_A_THING: &str = "use_on_a_thing";
pub const HIDE_BEHIND: &str = "hide_behind_the_back";
pub const PUT_ON: &str = "put_on";
pub const PUT_ON_ANOTHER: &str = "put_on_another";
pub const TAKE_OFF: &str = "take_off";
pub const KICK: &str = "kick";
pub const CLIMB: &str = "climb";
pub const LEAN_AGAINST: &str = "lean_against";
pub const LOOK_AT: &str = "look_at";
pub const EYE_OBJECT: &str = "eye_object";

/// The object with which a call is taken.
pub const TELEPHONE: &str = "phone";

/// Those that settle who has a thing.
pub const HANDLINGS: [&str; 8] = [PICK_UP, PUT_DOWN, DROP, THROW, GIVE, TAKE_OUT, PUT_AWAY, HOLD];
/// Those that are done to a door or to furniture.
pub const WORKINGS: [&str; 3] = [WORK_AT, OPEN_DOOR, SHUT_DOOR];

/// Whether an action moves a body or a thing, so that it is either done or not.
pub fn is_bodily(action: &str) -> bool {
    HANDLINGS.contains(&action)
        || WORKINGS.contains(&action)
        || [SIT, KNEEL, LIE_DOWN, STAND, CLIMB, APPROACH, CROSS, STEP_BACK, POINT].contains(&action)
}
