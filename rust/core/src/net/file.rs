//! The file of a network: 16 bytes that name the format, its version and a checksum in 8 bytes
//! each, and the weights as they lie in memory. All numbers are little-endian.

use crate::error::{Result, ensure};
use crate::rng::mix;

use super::Network;

const MAGIC: &[u8; 16] = b"colorcore net\0\0\0";
/// Changes with the layers, and with the meaning of any input.
const VERSION: u64 = 1;
const HEADER: usize = 32;

const _: () = assert!(cfg!(target_endian = "little"), "the weights are read in place");

#[repr(C, align(32))]
struct Aligned<T: ?Sized>(T);

static SHIPPED: &Aligned<[u8]> = &Aligned(*include_bytes!("shipped.net"));

impl Network {
    /// The one that comes with the engine.
    pub fn shipped() -> &'static Self {
        bytemuck::from_bytes(&SHIPPED.0[HEADER..])
    }

    /// Tells networks apart, and a damaged file from a whole one.
    pub fn checksum(&self) -> u64 {
        let words: &[u64] = bytemuck::cast_slice(bytemuck::bytes_of(self));
        words.iter().fold(0, |sum, &word| mix(sum ^ word))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (version, checksum) = (VERSION.to_le_bytes(), self.checksum().to_le_bytes());
        [MAGIC, &version[..], &checksum, bytemuck::bytes_of(self)].concat()
    }

    /// Reads the contents of a file. An error's text completes a sentence that begins with its name.
    pub fn from_bytes(bytes: &[u8]) -> Result<Box<Self>> {
        ensure!(bytes.starts_with(MAGIC), "is not a colorcore network");
        let word = |at: usize| bytes.get(at..at + 8).map(bytemuck::pod_read_unaligned::<u64>);
        let version = word(16).unwrap_or(VERSION);
        ensure!(
            version == VERSION,
            "is a network of version {version}, and this release reads version {VERSION}"
        );
        let (found, wanted) = (bytes.len(), HEADER + size_of::<Self>());
        ensure!(found == wanted, "is damaged: it has {found} bytes, not {wanted}");
        let mut network = bytemuck::zeroed_box::<Self>();
        bytemuck::bytes_of_mut(&mut *network).copy_from_slice(&bytes[HEADER..]);
        ensure!(word(24) == Some(network.checksum()), "is damaged: its checksum does not match");
        Ok(network)
    }
}
