//! Finding what is wrong with a card's directory.

use super::{BLOCKS, CardFile, FIRST, FREE, MIDDLE, MemoryCard};
use crate::error::printable;
use crate::iso::u32_at;

impl MemoryCard {
    /// What is wrong with the directory, a line each. Saves have no checksum that is common to all games.
    pub fn damage(&self) -> Vec<String> {
        if !self.is_formatted() {
            return Vec::new();
        }
        let files = self.files();
        let mut faults: Vec<String> = files
            .iter()
            .filter_map(|file| self.damage_to(file))
            .collect();
        for block in 0..=*BLOCKS.end() {
            let entry = self.entry(block);
            if entry.iter().fold(0, |sum, byte| sum ^ byte) != 0 {
                faults.push(format!(
                    "frame {block} of the directory has the wrong checksum"
                ));
            }
        }
        let lost = self.lost_blocks().into_iter();
        faults
            .extend(lost.map(|block| format!("block {block} is not free, and belongs to no save")));
        faults
    }

    /// The blocks that are neither free nor part of a file.
    pub fn lost_blocks(&self) -> Vec<u8> {
        let files = self.files();
        let is_owned = |block: u8| files.iter().any(|file| file.blocks.contains(&block));
        BLOCKS
            .filter(|&block| {
                self.is_formatted() && self.entry(block)[0] & 0xf0 != FREE && !is_owned(block)
            })
            .collect()
    }

    /// What is wrong with one file's blocks, if anything is.
    pub fn damage_to(&self, file: &CardFile) -> Option<String> {
        let name = printable(file.name.trim_end());
        let stated = u32_at(self.entry(file.blocks[0]), 4) as usize;
        let last = self.entry(file.blocks[file.blocks.len() - 1])[0];
        let shares = |other: &CardFile| {
            other != file && other.blocks.iter().any(|block| file.blocks.contains(block))
        };
        if stated.div_ceil(Self::BLOCK_SIZE) != file.blocks.len() || last == MIDDLE {
            Some(format!(
                "the save {name} should have {stated} bytes, but its blocks lead to {}",
                file.size()
            ))
        } else if self.chains(FIRST).any(|other| shares(&other)) {
            Some(format!("the save {name} shares a block with another"))
        } else {
            None
        }
    }
}
