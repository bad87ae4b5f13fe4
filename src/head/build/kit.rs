//! The head kit: MakeHuman's CC0 mesh and targets, as scripts/make_head_kit.py packs them.

use bevy::math::Vec3;
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::LazyLock;

pub static KIT: LazyLock<Kit> = LazyLock::new(Kit::unpack);

pub struct Kit {
    arrays: BTreeMap<String, Vec<f32>>,
    /// The neutral figure.
    pub points: Vec<Vec3>,
}

pub fn feature_names() -> impl Iterator<Item = &'static str> {
    KIT.arrays.keys().filter_map(|name| name.strip_prefix("feature+")?.strip_suffix(".points"))
}

impl Kit {
    fn unpack() -> Self {
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(&include_bytes!("../../../assets/head-kit.gz")[..])
            .read_to_end(&mut bytes)
            .expect("the embedded kit is whole");
        let mut rest = &bytes[..];
        let mut kit = Self { arrays: BTreeMap::new(), points: Vec::new() };
        while let Some(end) = rest.iter().position(|byte| *byte == 0) {
            let word = |at: usize| std::array::from_fn(|index| rest[end + 1 + at + index]);
            let count = u32::from_le_bytes(word(0)) as usize;
            let scale = f32::from_le_bytes(word(4));
            let (values, after) = rest[end + 9..].split_at(count * 2);
            let values = values.as_chunks().0.iter().map(|pair| f32::from(i16::from_le_bytes(*pair)) * scale).collect();
            kit.arrays.insert(String::from_utf8_lossy(&rest[..end]).into_owned(), values);
            rest = after;
        }
        kit.points = kit.values("points").chunks(3).map(Vec3::from_slice).collect();
        kit
    }

    pub fn values(&self, name: &str) -> &[f32] {
        self.arrays.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn indices(&self, name: &str) -> Vec<usize> {
        self.values(name).iter().map(|index| *index as usize).collect()
    }

    /// A surface's vertices, as indices of the figure's points, and its triangles.
    pub fn surface(&self, name: &str) -> (Vec<usize>, Vec<[u32; 3]>) {
        let triangles = self
            .values(&format!("{name}.triangles"))
            .as_chunks::<3>()
            .0
            .iter()
            .map(|triangle| triangle.map(|index| index as u32));
        (self.indices(&format!("{name}.points")), triangles.collect())
    }

    /// Adds a share of a target to an offset for every point.
    pub fn add(&self, target: &str, share: f32, offsets: &mut [Vec3]) {
        let moves =
            self.values(&format!("{target}.points")).iter().zip(self.values(&format!("{target}.deltas")).chunks(3));
        for (point, delta) in moves {
            offsets[*point as usize] += Vec3::from_slice(delta) * share;
        }
    }
}

pub fn middle(points: &[Vec3], group: &str) -> Vec3 {
    let members = KIT.indices(group);
    members.iter().map(|index| points[*index]).sum::<Vec3>() / members.len() as f32
}
