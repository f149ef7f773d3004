//! The records around the objects: who wrote the file, its unit and axes, and its lists of contents.

use super::record::{Objects, Record, choice, double, integer, plain, properties, record, text, time};
use super::space::Conventions;
use super::takes::Timeline;
use fbxcel::low::FbxVersion;
use fbxcel::writer::v7400::binary::{FbxFooter, Result, Writer};
use std::collections::BTreeMap;
use std::io::Cursor;

const CREATOR: &str = concat!("rigmap ", env!("CARGO_PKG_VERSION"));

// Autodesk's SDK derives the two ids from the time, and refuses a file in which they disagree. These three agree, and
// being fixed they keep the output repeatable.
const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
const FILE_ID: u128 = 0x28b3_2aeb_b624_ccc2_bfc8_b02a_a92b_fcf1;
const FOOTER_ID: u128 = 0xfabc_ab09_d0c8_d466_b176_fb83_1cf7_267e;

pub(super) fn to_bytes(objects: Objects, timeline: &Timeline, conventions: Conventions) -> Result<Vec<u8>> {
    let first_take = timeline.takes.first().map(|take| plain(&take.0)).unwrap_or_default();
    let document = record!("Document", Objects::DOCUMENT.0, "Scene", "Scene").with([
        properties([record!("P", "SourceObject", "object", "", ""), text("ActiveAnimStackName", &first_take)]),
        record!("RootNode", Objects::SCENE_ROOT.0),
    ]);
    let takes = timeline.takes.iter().map(|(name, end)| {
        let spans = ["LocalTime", "ReferenceTime"].map(|span| record!(span, 0_i64, *end));
        record!("Take", plain(name)).with([record!("FileName", plain(name) + ".tak")]).with(spans)
    });
    let records = [
        header_extension(),
        record!("FileId", FILE_ID.to_be_bytes().to_vec()),
        record!("CreationTime", CREATION_TIME),
        record!("Creator", CREATOR),
        settings(timeline, conventions),
        record!("Documents").with([record!("Count", 1), document]),
        record!("References"),
        definitions(&objects.list),
        record!("Objects").with(objects.list),
        record!("Connections").with(objects.connections),
        record!("Takes").with([record!("Current", first_take)]).with(takes),
    ];
    let mut writer = Writer::new(Cursor::new(Vec::new()), FbxVersion::V7_4)?;
    records.into_iter().try_for_each(|record| record.write(&mut writer))?;
    Ok(writer.finalize(&FbxFooter { unknown1: Some(&FOOTER_ID.to_be_bytes()), ..FbxFooter::default() })?.into_inner())
}

fn header_extension() -> Record {
    let fields = ["Version", "Year", "Month", "Day", "Hour", "Minute", "Second", "Millisecond"];
    let stamp = fields.into_iter().zip([1000, 1970, 1, 1, 10, 0, 0, 0]).map(|(field, value)| record!(field, value));
    record!("FBXHeaderExtension").with([
        record!("FBXHeaderVersion", 1003),
        record!("FBXVersion", 7400),
        record!("EncryptionType", 0),
        record!("CreationTimeStamp").with(stamp),
        record!("Creator", CREATOR),
    ])
}

fn settings(timeline: &Timeline, conventions: Conventions) -> Record {
    const TIME_MODES: [(u32, i32); 8] = [(120, 1), (100, 2), (60, 3), (50, 4), (48, 5), (30, 6), (25, 10), (24, 11)];
    const CUSTOM_TIME_MODE: i32 = 14;
    let mode = TIME_MODES.iter().find(|mode| mode.0 == timeline.frame_rate).map_or(CUSTOM_TIME_MODE, |mode| mode.1);
    let (up, front) = if conventions == Conventions::Unreal { ((2, 1), (1, -1)) } else { ((1, 1), (2, 1)) };
    let axes = [("UpAxis", up), ("FrontAxis", front), ("CoordAxis", (0, 1)), ("OriginalUpAxis", up)];
    let axes = axes.map(|(name, (axis, sign))| [integer(name, axis), integer(&format!("{name}Sign"), sign)]);
    let centimetres_a_unit = 100.0 / conventions.units_a_metre();
    let others = [
        double("UnitScaleFactor", centimetres_a_unit),
        double("OriginalUnitScaleFactor", centimetres_a_unit),
        choice("TimeMode", mode),
        time("TimeSpanStart", 0),
        time("TimeSpanStop", timeline.takes.first().map_or(0, |take| take.1)),
        double("CustomFrameRate", timeline.frame_rate.into()),
    ];
    record!("GlobalSettings").with([record!("Version", 1000), properties(axes.into_iter().flatten().chain(others))])
}

fn definitions(objects: &[Record]) -> Record {
    let mut counts = BTreeMap::from([("GlobalSettings", 1)]);
    objects.iter().for_each(|object| *counts.entry(object.name).or_default() += 1);
    let classes = counts.iter().map(|(&class, &count)| record!("ObjectType", class).with([record!("Count", count)]));
    record!("Definitions").with([record!("Version", 100), record!("Count", counts.values().sum::<i32>())]).with(classes)
}
