//! The signs by which an actor tells whom a line is for, where it names nobody.

use crate::vocabulary::named;
use serde::Deserialize;

named! {
    /// Something that is true of one listener to a line.
    AddressSign {
        SpokeLast,
        SpokeLastButOne,
        /// Greater the fewer lines ago it was.
        SpokeLately,
        SpeaksNext,
        SpeaksNextButOne,
        SpeaksSoon,
        SpeaksBeforeAndAfter,
        /// Its share of the scene's lines.
        SpeaksMuch,
        HasNotSpoken,
        /// Spoke last, and the speaker now cuts in on an exchange between others.
        IsCutInOn,
        AnswersCutIn,
        AskedQuestion,
        AnswersQuestion,
        SaidYou,
        AnswersYou,
        /// An action line comes between its line and this one.
        SpokeBeforeAction,
        SpeaksAfterAction,
        /// This line picks up one of its words.
        IsEchoed,
        Echoes,
        /// Its line, just before, was said to the speaker.
        AddressedSpeaker,
        /// The share of its lines so far that were.
        OftenAddressesSpeaker,
        /// The line before was said to it.
        WasJustAddressed,
        /// The speaker's own last line was said to it.
        WasLastAddressed,
        IsOftenAddressed,
        /// The line names it without calling it.
        IsNamed,
        /// The line has a "he" or "she" that fits it.
        FitsThirdPerson,
        AloneFitsThirdPerson,
        SpokeLastAndFitsThirdPerson,
        /// It fits a "sir", "my girl" or "darling" in the line; below zero, it does not.
        FitsFormOfAddress,
        /// The line calls somebody by the beginning of its name.
        FitsNickname,
        /// It fits a "him" or "her" in the parenthetical.
        FitsParenthetical,
        IsInAction,
        OpensAction,
        IsInActionWithSpeaker,
        FitsPronounInAction,
        OpensActionAfter,
        HasJustEntered,
        /// It has been neither heard nor named yet.
        IsUnintroduced,
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddressWeight {
    pub sign: AddressSign,
    pub weight: f32,
}
