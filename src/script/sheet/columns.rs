//! Finds a sheet's columns by what its header calls them.

use crate::vocabulary::plain_words;

/// A longer cell is no column's name.
const NAME_WORDS: usize = 4;

/// What people call a column: in full, without spaces and the likeliest first, and then by any one of its words.
struct Names {
    whole: &'static str,
    words: &'static str,
}

const ID: Names = Names {
    whole: "lineid barkid key id stringid stringkey cue cueid asset assetname filename file rowname entrytag nr no identifiant \
        identificador clé clave chave schlüssel ключ ボイスid セリフid 番号 编号 번호",
    words: "id key identifier ref",
};
const SPEAKER: Names = Names {
    whole: "speaker character who npc actor role sprecher figur charakter personnage personaje personaggio personagem \
        locuteur hablante postać персонаж キャラ名 キャラクター キャラ 話者 角色 说话人 캐릭터 화자",
    words: "speaker character char npc actor name voice",
};
const TEXT: Names = Names {
    whole: "text linetext dialoguetext dialogue dialog barktext bark voline subtitle english en texte texto testo \
        réplique diálogo battuta fala tekst текст реплика セリフ 台詞 テキスト 台词 文本 대사",
    words: "text dialogue dialog subtitle line lines script",
};
const TONE: Names = Names {
    whole: "tone emotion mood feeling delivery stimmung ton tono émotion emoción intention 感情 情绪 감정",
    words: "tone emotion mood",
};
const ACT: Names = Names { whole: "act dialogueact speechact intent", words: "" };
const ADDRESSEE: Names = Names {
    whole: "addressee to listener target saidto conversant destinataire destinatario adressat",
    words: "addressee",
};
const NOTE: Names = Names { whole: "note notes direction directions regie", words: "direction note notes" };
const LANGUAGE: Names = Names { whole: "language lang locale sprache langue idioma", words: "language" };

/// Where each column is, counted from 0.
pub struct Columns {
    pub count: usize,
    pub text: usize,
    pub speaker: Option<usize>,
    pub id: Option<usize>,
    pub tone: Option<usize>,
    pub act: Option<usize>,
    pub addressee: Option<usize>,
    pub note: Option<usize>,
    pub language: Option<usize>,
    /// The first column, if it is none of these. It may hold the IDs under a name that is not known.
    pub unnamed_first: Option<usize>,
}

/// "SubtitleText", "npc_id" and "Text (English)" are each two words or one.
fn words_of(cell: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in cell.split('(').next().unwrap_or_default().chars() {
        let begins_a_word = letter.is_uppercase() && spaced.ends_with(char::is_lowercase);
        spaced.extend(begins_a_word.then_some(' '));
        spaced.push(if letter == '_' { ' ' } else { letter });
    }
    Some(plain_words(&spaced)).filter(|words| words.len() <= NAME_WORDS).unwrap_or_default()
}

impl Columns {
    /// `None` unless the cells name the text, and the speaker or the ID.
    pub fn named_by(cells: &[String]) -> Option<Self> {
        let mut free: Vec<Vec<String>> = cells.iter().map(|cell| words_of(cell)).collect();
        let all = [SPEAKER, TEXT, ID, TONE, ACT, ADDRESSEE, NOTE, LANGUAGE];
        let mut take = |names: &str, is_called: fn(&[String], &str) -> bool| {
            let column = names.split_whitespace().find_map(|name| free.iter().position(|own| is_called(own, name)))?;
            free[column].clear();
            Some(column)
        };
        let mut found = all.each_ref().map(|names| take(names.whole, |own, name| own.concat() == name));
        for (column, names) in found.iter_mut().zip(&all) {
            *column = column.or_else(|| take(names.words, |own, name| own.iter().any(|word| word == name)));
        }
        let [speaker, text, id, tone, act, addressee, note, language] = found;
        speaker.or(id)?;
        let unnamed_first = Some(0).filter(|first| !found.contains(&Some(*first)));
        Some(Self { count: cells.len(), text: text?, speaker, id, tone, act, addressee, note, language, unnamed_first })
    }
}
