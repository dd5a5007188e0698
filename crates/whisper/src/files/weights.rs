//! Tensors from one or several safetensors files, widened to `f32`.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use half::{bf16, f16};
use memmap2::Mmap;
use rayon::prelude::*;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use sha2::{Digest, Sha256};

use crate::Error;

pub struct WeightFiles<'a> {
    paths: &'a [PathBuf],
    maps: Vec<Mmap>,
}

impl<'a> WeightFiles<'a> {
    pub fn open(paths: &'a [PathBuf]) -> Result<Self, Error> {
        let map = |path: &PathBuf| {
            // SAFETY: the map is only read, and only while the model loads; the hub cache
            // replaces files by renaming, and never writes into one.
            File::open(path)
                .and_then(|file| unsafe { Mmap::map(&file) })
                .map_err(|error| Error::bad_file(path, error))
        };
        Ok(Self { paths, maps: paths.iter().map(map).collect::<Result<_, _>>()? })
    }

    pub fn sha256(&self) -> String {
        hex::encode(self.maps.iter().fold(Sha256::new(), Sha256::chain_update).finalize())
    }

    pub fn tensors(&self) -> Result<Tensors<'_>, Error> {
        let mut by_name = HashMap::new();
        for (path, map) in self.paths.iter().zip(&self.maps) {
            let file = SafeTensors::deserialize(map).map_err(|error| {
                Error::bad_file(path, format!("it is not a whole safetensors file ({error})"))
            })?;
            for (name, view) in file.iter() {
                by_name.insert(name.strip_prefix("model.").unwrap_or(name).to_owned(), view);
            }
        }
        Ok(Tensors { path: &self.paths[0], by_name })
    }
}

pub struct Tensors<'a> {
    /// Stands for the whole set in messages.
    path: &'a Path,
    by_name: HashMap<String, TensorView<'a>>,
}

impl Tensors<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let fault = |cause: String| Error::bad_file(self.path, format!("tensor {name} {cause}"));
        let view = self.by_name.get(name).ok_or_else(|| fault("is missing".into()))?;
        if view.shape() != shape {
            let found = view.shape();
            return Err(fault(format!("has shape {found:?}, but config.json implies {shape:?}")));
        }
        match view.dtype() {
            Dtype::F32 => Ok(widen(view.data(), f32::from_le_bytes)),
            Dtype::F16 => Ok(widen(view.data(), |bytes| f16::from_le_bytes(bytes).to_f32())),
            Dtype::BF16 => Ok(widen(view.data(), |bytes| bf16::from_le_bytes(bytes).to_f32())),
            other => Err(fault(format!("is {other}, and not F32, F16 or BF16"))),
        }
    }
}

fn widen<const N: usize>(data: &[u8], convert: impl Fn([u8; N]) -> f32 + Sync) -> Vec<f32> {
    data.as_chunks().0.par_iter().with_min_len(1 << 16).map(|&bytes| convert(bytes)).collect()
}
