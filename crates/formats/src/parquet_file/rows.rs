//! A Parquet file's rows, without reading the columns that hold audio or other bulk.

use std::path::Path;
use std::sync::Arc;

use parquet::basic::{ConvertedType, Repetition, Type as Physical};
use parquet::file::properties::ReaderProperties;
use parquet::file::serialized_reader::SerializedRowGroupReader;
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};
use serde_json::{Map, Value};

use super::source::Chunks;
use super::{ParquetFile, byte_range, guarded};
use crate::{Result, Table};

pub(crate) fn read_table(path: &Path) -> Result<Table> {
    let mut table = Table::with_fields(path);
    ParquetFile::open(path)?
        .each_row(None, |row, fields| table.push_fields(row as u32 + 1, fields))?;
    Ok(table)
}

impl ParquetFile {
    /// The columns that hold lists of numbers, such as samples, which are not read.
    pub fn columns_of_number_lists(&self) -> Vec<&str> {
        let leaves = self.metadata.file_metadata().schema_descr().columns().iter();
        let lists = leaves
            .filter(|it| it.max_rep_level() > 0 && it.physical_type() != Physical::BYTE_ARRAY);
        lists.filter_map(|leaf| Some(leaf.path().parts().first()?.as_str())).collect()
    }

    /// Hands `take` each row's number and fields: of all rows, or of the `wanted` ones, which rise.
    /// An embedded file stands there as its name.
    pub fn each_row(
        &self,
        wanted: Option<&[u64]>,
        mut take: impl FnMut(u64, Map<String, Value>) -> Result<()>,
    ) -> Result<()> {
        let schema = self.metadata.file_metadata().schema_descr();
        let plain = Arc::new(Type::GroupType {
            basic_info: schema.root_schema().get_basic_info().clone(),
            fields: schema.root_schema().get_fields().iter().filter_map(plain_part).collect(),
        });
        let leaves = guarded(&self.path, || Ok(SchemaDescriptor::new(plain.clone())))?;
        let is_wanted = |row: &u64| wanted.is_none_or(|rows| rows.binary_search(row).is_ok());
        let embedded = self.embedded_columns();
        for (index, rows) in self.groups.iter().enumerate() {
            let Some(last) = rows.clone().rfind(is_wanted) else { continue };
            let group = self.metadata.row_group(index);
            let reader = guarded(&self.path, || {
                let read = group.columns().iter().filter(|column| {
                    leaves.columns().iter().any(|leaf| leaf.path() == column.column_path())
                });
                let chunks =
                    Chunks::new(&self.source).reading_ahead(read.map(byte_range).collect())?;
                let pages = self.metadata.page_index_for_row_group(index);
                let properties = Arc::new(ReaderProperties::builder().build());
                SerializedRowGroupReader::new(Arc::new(chunks), group, pages, properties)
            })?;
            let mut records =
                guarded(&self.path, || RowIter::from_row_group(Some((*plain).clone()), &reader))?;
            for row in rows.start..=last {
                let record = guarded(&self.path, || records.next().transpose())?;
                if !is_wanted(&row) {
                    continue;
                }
                let mut fields = Map::new();
                for (name, field) in record.into_iter().flat_map(|record| record.into_columns()) {
                    match (embedded.contains(&name.as_str()), json(&field)) {
                        (false, value) => _ = fields.insert(name, value),
                        (true, file) => fields.extend(
                            file.get("path")
                                .filter(|it| !it.is_null())
                                .map(|it| (name, it.clone())),
                        ),
                    }
                }
                take(row, fields)?;
            }
        }
        Ok(())
    }
}

/// What is left of a field without binary data, and without lists of numbers such as samples.
fn plain_part(field: &TypePtr) -> Option<TypePtr> {
    let info = field.get_basic_info();
    let is_list = matches!(info.converted_type(), ConvertedType::LIST | ConvertedType::MAP)
        || (info.has_repetition() && info.repetition() == Repetition::REPEATED);
    if is_list || field.is_primitive() {
        let mut kept = !any_leaf(field, &is_binary);
        kept &=
            !is_list || any_leaf(field, &|leaf| leaf.get_physical_type() == Physical::BYTE_ARRAY);
        return kept.then(|| field.clone());
    }
    let fields: Vec<_> = field.get_fields().iter().filter_map(plain_part).collect();
    (!fields.is_empty()).then(|| Arc::new(Type::GroupType { basic_info: info.clone(), fields }))
}

fn any_leaf(field: &Type, test: &dyn Fn(&Type) -> bool) -> bool {
    match field.is_primitive() {
        true => test(field),
        false => field.get_fields().iter().any(|field| any_leaf(field, test)),
    }
}

pub(super) fn is_binary(leaf: &Type) -> bool {
    use ConvertedType::{DECIMAL, ENUM, JSON, UTF8};
    matches!(leaf.get_physical_type(), Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY)
        && !matches!(leaf.get_basic_info().converted_type(), UTF8 | ENUM | JSON | DECIMAL)
}

fn json(field: &Field) -> Value {
    match field {
        Field::Null => Value::Null,
        Field::Str(text) => text.as_str().into(),
        Field::Double(number) => (*number).into(),
        // By way of its shortest spelling, so that 0.1 stays 0.1.
        Field::Float(number) => number.to_string().parse::<f64>().ok().into(),
        Field::Group(fields) => {
            fields.get_column_iter().map(|(name, field)| (name.clone(), json(field))).collect()
        }
        Field::ListInternal(list) => list.elements().iter().map(json).collect(),
        Field::MapInternal(map) => {
            map.entries().iter().map(|(key, value)| vec![json(key), json(value)]).collect()
        }
        other => {
            let text = other.to_string();
            serde_json::from_str(&text).unwrap_or_else(|_| text.into())
        }
    }
}
