//! The voices that an engine of styles can give a part: each style, and blends of two.

use crate::knowledge::{Knowledge, StockVoice, Timbre};
use crate::vocabulary::{Sex, rounded};

pub(super) const PREFIX: &str = "kokoro:";
/// The share of a blend's leading style. It is larger where the other is of the other sex.
const LEADING_SHARE: f32 = 0.6;
const LEADING_SHARE_ACROSS_SEXES: f32 = 0.75;
/// For a style that has not been measured.
const USUAL_HERTZ: f32 = 165.0;

#[derive(Clone, Copy)]
pub(super) struct Ingredient<'a> {
    pub stock: &'a StockVoice,
    timbre: Option<&'a Timbre>,
    share: f32,
}

/// One style or several, the heaviest first. What is known of it is the weighted mean of theirs.
#[derive(Clone)]
pub(super) struct Blend<'a>(Vec<Ingredient<'a>>);

fn styles(knowledge: &Knowledge) -> impl Iterator<Item = Ingredient<'_>> {
    knowledge.voices.iter().filter(|stock| stock.name.starts_with(PREFIX)).map(|stock| Ingredient {
        stock,
        timbre: knowledge.timbres.iter().find(|timbre| timbre.voice == stock.name),
        share: 1.0,
    })
}

impl<'a> Blend<'a> {
    /// From a name such as `af_heart*0.6+af_bella*0.4`, if all its styles are in the stock.
    pub fn named(name: &str, knowledge: &'a Knowledge) -> Option<Self> {
        let ingredient = |term: &str| {
            let (name, share) = term.split_once('*').unwrap_or((term, "1"));
            let style =
                styles(knowledge).find(|style| style.stock.name[PREFIX.len()..].eq_ignore_ascii_case(name.trim()))?;
            let share = share.trim().parse().ok().filter(|share: &f32| share.is_normal() && *share > 0.0)?;
            Some(Ingredient { share, ..style })
        };
        let mut ingredients: Vec<Ingredient> = name.split('+').map(ingredient).collect::<Option<_>>()?;
        let total: f32 = ingredients.iter().map(|ingredient| ingredient.share).sum();
        ingredients.iter_mut().for_each(|ingredient| ingredient.share /= total);
        Some(Self(ingredients))
    }

    /// All that sound of a sex, and have something of a native's speech. `may_join` says who else may be blended in.
    pub fn all(
        sex: Sex,
        is_native: impl Fn(&StockVoice) -> bool,
        may_join: impl Fn(&StockVoice) -> bool,
        knowledge: &'a Knowledge,
    ) -> Vec<Self> {
        let usable = styles(knowledge).filter(|style| style.stock.quality > 0.0);
        let (natives, others): (Vec<_>, Vec<_>) = usable.partition(|style| is_native(style.stock));
        let is_of_sex = |style: &&Ingredient| style.stock.sex == sex;
        let partners: Vec<&Ingredient> =
            natives.iter().chain(others.iter().filter(|style| may_join(style.stock))).filter(is_of_sex).collect();
        let pair = |leading: &Ingredient<'a>, other: &Ingredient<'a>, share: f32| {
            Self(vec![Ingredient { share, ..*leading }, Ingredient { share: 1.0 - share, ..*other }])
        };
        let mut blends = Vec::new();
        for native in natives.iter().filter(is_of_sex) {
            blends.push(Self(vec![*native]));
            let others = partners.iter().filter(|other| other.stock.name != native.stock.name);
            blends.extend(others.map(|other| pair(native, other, LEADING_SHARE)));
        }
        if blends.is_empty() {
            // Kokoro has no Frenchman, for one.
            for native in &natives {
                blends.extend(partners.iter().map(|other| pair(other, native, LEADING_SHARE_ACROSS_SEXES)));
            }
        }
        blends
    }

    /// This, with a share of another.
    pub fn with(&self, other: &Self, share: f32) -> Self {
        let scaled = |blend: &Self, by: f32| -> Vec<Ingredient<'a>> {
            blend.0.iter().map(|ingredient| Ingredient { share: ingredient.share * by, ..*ingredient }).collect()
        };
        Self([scaled(self, 1.0 - share), scaled(other, share)].concat())
    }

    /// Without its engine's prefix.
    pub fn name(&self) -> String {
        let term = |ingredient: &Ingredient| match &ingredient.stock.name[PREFIX.len()..] {
            name if self.is_pure() => name.to_owned(),
            name => format!("{name}*{}", rounded(ingredient.share)),
        };
        self.0.iter().map(term).collect::<Vec<_>>().join("+")
    }

    pub fn is_pure(&self) -> bool {
        self.0.len() == 1
    }

    pub fn leading(&self) -> &'a StockVoice {
        self.0[0].stock
    }

    pub fn mean(&self, of: impl Fn(&StockVoice) -> f32) -> f32 {
        self.0.iter().map(|ingredient| ingredient.share * of(ingredient.stock)).sum()
    }

    fn measured(&self, of: impl Fn(&Timbre) -> f32, usual: f32) -> f32 {
        self.0.iter().map(|ingredient| ingredient.share * ingredient.timbre.map_or(usual, &of)).sum()
    }

    pub fn hertz(&self) -> f32 {
        self.measured(|timbre| timbre.hertz, USUAL_HERTZ)
    }

    pub fn liveliness(&self) -> f32 {
        self.measured(|timbre| timbre.liveliness, 0.0)
    }

    /// Where it lies among voices. One that has not been measured lies in the middle.
    pub fn place(&self) -> Vec<f32> {
        let axes = self.0.iter().filter_map(|ingredient| Some(ingredient.timbre?.place.len())).max().unwrap_or(0);
        (0..axes).map(|axis| self.measured(|timbre| timbre.place.get(axis).copied().unwrap_or(0.0), 0.0)).collect()
    }
}
