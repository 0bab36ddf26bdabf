//! The sectors on their way from the disc to the console.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Buffer {
    /// The newest sector, until it is announced. One that arrives first takes its place, unnoticed.
    arrived: Option<Vec<u8>>,
    /// The sector last announced, until the console asks for it.
    offered: Option<Vec<u8>>,
    /// The sector that the console asked for last.
    taken: Vec<u8>,
    /// How far it has been read, while the request bit is set.
    position: Option<usize>,
}

impl Buffer {
    pub fn store(&mut self, bytes: &[u8]) {
        self.arrived = Some(bytes.to_vec());
    }

    pub fn offer(&mut self) {
        self.offered = self.arrived.take().or(self.offered.take());
    }

    /// Sets or clears the request bit. Setting it again part-way through a sector does not rewind it:
    /// the SDK sets it before each piece that it reads.
    pub fn request(&mut self, wanted: bool) {
        if !wanted {
            self.position = None;
        } else if let Some(sector) = self.offered.take() {
            self.taken = sector;
            self.position = Some(0);
        } else if !self.has_data() {
            self.position = Some(0);
        }
    }

    /// Whether a sector was announced and has not been asked for.
    pub fn has_offer(&self) -> bool {
        self.offered.is_some()
    }

    pub fn has_data(&self) -> bool {
        !self.unread().is_empty()
    }

    pub fn next_byte(&mut self) -> u8 {
        let Some(&byte) = self.unread().first() else {
            return self.padding();
        };
        self.advance(1);
        byte
    }

    pub fn read_words(&mut self, words: &mut [u32]) {
        let whole = self.unread().as_chunks().0;
        let (copied, rest) = words.split_at_mut(whole.len().min(words.len()));
        copied
            .iter_mut()
            .zip(whole)
            .for_each(|(word, &bytes)| *word = u32::from_le_bytes(bytes));
        self.advance(4 * copied.len());
        rest.fill_with(|| u32::from_le_bytes(std::array::from_fn(|_| self.next_byte())));
    }

    fn unread(&self) -> &[u8] {
        self.position
            .and_then(|position| self.taken.get(position..))
            .unwrap_or_default()
    }

    fn advance(&mut self, bytes: usize) {
        self.position = self.position.map(|position| position + bytes);
    }

    /// Past the end of a sector, one of its last bytes is repeated.
    fn padding(&self) -> u8 {
        let back = if self.taken.len() == psx_disc::Sector::DATA_SIZE {
            8
        } else {
            4
        };
        self.taken.iter().nth_back(back - 1).copied().unwrap_or(0)
    }
}
