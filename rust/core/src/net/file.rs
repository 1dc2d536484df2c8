//! The file of a network: 16 bytes that name the format, its version and a checksum in 8 bytes
//! each, and the weights as they lie in memory. All numbers are little-endian.

use crate::cpu::Aligned;
use crate::error::{Result, ensure};
use crate::rng::mix;

use super::{Network, Weights};

const MAGIC: &[u8; 16] = b"colorcore net\0\0\0";
/// Changes with the layers, and with the meaning of any input.
const VERSION: u64 = 1;
/// Where the version, the checksum and the weights begin.
const VERSION_AT: usize = 16;
const CHECKSUM_AT: usize = 24;
const HEADER: usize = 32;

const _: () = assert!(cfg!(target_endian = "little"), "the weights are read in place");

static SHIPPED: &Aligned<[u8]> = &Aligned(*include_bytes!("shipped.net"));

pub(super) fn shipped() -> &'static Weights {
    bytemuck::from_bytes(&SHIPPED.0[HEADER..])
}

impl Network {
    /// Tells networks apart, and a damaged file from a whole one.
    pub fn checksum(&self) -> u64 {
        let words: &[u64] = bytemuck::cast_slice(bytemuck::bytes_of(self.weights()));
        words.iter().fold(0, |sum, &word| mix(sum ^ word))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let version = VERSION.to_le_bytes();
        let checksum = self.checksum().to_le_bytes();
        [MAGIC, &version[..], &checksum, bytemuck::bytes_of(self.weights())].concat()
    }

    /// Reads the contents of a file. An error's text completes a sentence that begins with its name.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.starts_with(MAGIC), "is not a colorcore network");
        let word = |at: usize| bytes.get(at..at + 8).map(bytemuck::pod_read_unaligned::<u64>);
        let version = word(VERSION_AT).unwrap_or(VERSION);
        ensure!(
            version == VERSION,
            "is a network of version {version}, and this release reads version {VERSION}"
        );
        let found = bytes.len();
        let wanted = HEADER + size_of::<Weights>();
        ensure!(found == wanted, "is damaged: it has {found} bytes, not {wanted}");
        let network = Self::from_weights(&bytes[HEADER..]);
        let whole = word(CHECKSUM_AT) == Some(network.checksum());
        ensure!(whole, "is damaged: its checksum does not match");
        Ok(network)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_file_is_read_whole_or_not_at_all() {
        let bytes = Network::SHIPPED.to_bytes();
        assert_eq!(bytes, include_bytes!("shipped.net"));
        let read = |bytes: &[u8]| Network::from_bytes(bytes).map(|network| network.checksum());
        assert_eq!(read(&bytes), Ok(Network::SHIPPED.checksum()));
        for (at, cause) in
            [(0, "not a colorcore"), (16, "version 0"), (24, "checksum"), (999, "checksum")]
        {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            assert_refused(read(&changed), cause);
        }
        for len in [16, 20, 32, bytes.len() - 1] {
            assert_refused(read(&bytes[..len]), &format!("it has {len} bytes"));
        }
    }
}
