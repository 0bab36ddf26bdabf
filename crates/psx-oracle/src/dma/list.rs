//! Linked lists, by which the GPU is sent its commands.

use rustc_hash::FxHashSet;

use super::transfer::{Devices, END_OF_LIST};
use super::turn::{PIECE, Time};
use super::{Channel, Mode, Progress, control};
use crate::ram::Place;
use crate::time::Cycles;

/// A list that has run for this long, most of a frame, is searched for a loop.
const SUSPICIOUS: Cycles = Cycles(400_000);
/// What a node with words in it takes to turn from its header to them.
const FIRST_WORD: u64 = 3;

impl Channel {
    /// Follows a list through a run of empty nodes, which are most of an ordering table, to the
    /// next one with words in it, and sends those. It reads `most` headers at most.
    pub(super) fn nodes(
        &mut self,
        devices: &mut Devices<'_>,
        most: u64,
        time: &mut Time,
    ) -> Progress {
        let end = devices.memory_control.ram_end().min(END_OF_LIST);
        let mut node = self.address;
        let mut headers = 0;
        let mut words = 0;
        while self.address < end && words == 0 && headers < most {
            let header = devices.ram.word(Place::of_dma(self.address));
            node = self.address;
            self.address = header & END_OF_LIST;
            words = header >> 24;
            headers += 1;
        }
        *time += PIECE.times(headers);
        if words > 0 {
            *time += self.time_for(devices, words);
            time.total += FIRST_WORD;
            if self.has(control::FROM_RAM) && self.move_words(devices, node + 4, words) < words {
                return Progress::BusError;
            }
        }
        match self.address {
            END_OF_LIST => Progress::Done,
            next if next < end => Progress::More,
            _ => Progress::BusError,
        }
    }

    /// Once in a long transfer: describes the loop that its list runs into, if there is one.
    pub(super) fn search_for_loop(&mut self, devices: &Devices<'_>) -> Option<String> {
        if self.mode() != Mode::List
            || self.was_searched
            || devices.wires.now < self.started_at + SUSPICIOUS
        {
            return None;
        }
        self.was_searched = true;
        let end = devices.memory_control.ram_end().min(END_OF_LIST);
        let place = |address: u32| (address < end).then(|| Place::of_dma(address));
        let next = |&node: &Place| place(devices.ram.word(node) & END_OF_LIST);
        let mut seen = FxHashSet::default();
        let repeated =
            std::iter::successors(place(self.address), next).find(|&node| !seen.insert(node))?;

        let mut nodes = vec![repeated];
        nodes.extend(
            std::iter::successors(next(&repeated), next).take_while(|&node| node != repeated),
        );
        // The lowest node names the loop, so that it is the same wherever the transfer has got to.
        let lowest = nodes.iter().min()?.0 | 0x8000_0000;
        let how = match nodes.len() {
            1 => "points at itself".into(),
            count => format!("is in a loop of {count} nodes"),
        };
        Some(format!(
            "the GPU's DMA list never ends: the node at {lowest:#010x} {how}. \
             Clear the ordering table before each use, and add each primitive to it only once"
        ))
    }
}
