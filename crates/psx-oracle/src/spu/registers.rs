//! The sound chip's registers, by their offsets from 0x1F801C00 and their names in psx-spx.

/// Each voice has 16 bytes.
pub const VOICES_END: u32 = 0x180;
pub const VOICE_VOLUME_LEFT: u32 = 0;
pub const VOICE_VOLUME_RIGHT: u32 = 2;
pub const VOICE_PITCH: u32 = 4;
pub const VOICE_START: u32 = 6;
pub const VOICE_ADSR_LOW: u32 = 8;
pub const VOICE_ADSR_HIGH: u32 = 10;
pub const VOICE_ADSR_VOLUME: u32 = 12;
pub const VOICE_REPEAT: u32 = 14;

// These take two halfwords each: left and right, or a bit for each voice.
pub const MAIN_VOLUME: u32 = 0x180;
pub const REVERB_VOLUME: u32 = 0x184;
pub const KON: u32 = 0x188;
pub const KOFF: u32 = 0x18c;
pub const PMON: u32 = 0x190;
pub const NON: u32 = 0x194;
pub const EON: u32 = 0x198;
pub const ENDX: u32 = 0x19c;
pub const CD_VOLUME: u32 = 0x1b0;
pub const CURRENT_MAIN_VOLUME: u32 = 0x1b8;

pub const M_BASE: u32 = 0x1a2;
pub const IRQ_ADDRESS: u32 = 0x1a4;
pub const TRANSFER_ADDRESS: u32 = 0x1a6;
pub const TRANSFER_FIFO: u32 = 0x1a8;
pub const SPUCNT: u32 = 0x1aa;
pub const TRANSFER_CONTROL: u32 = 0x1ac;
pub const SPUSTAT: u32 = 0x1ae;
pub const REVERB: u32 = 0x1c0;
/// The present left and right volume of each voice.
pub const VOICE_CURRENT_VOLUMES: u32 = 0x200;
pub const VOICE_CURRENT_VOLUMES_END: u32 = 0x260;

// The bits of SPUCNT.
pub const CD_ON: u16 = 1;
pub const CD_REVERB: u16 = 1 << 2;
pub const TRANSFER_MODE: u16 = 3 << 4;
pub const MANUAL_WRITE: u16 = 1 << 4;
pub const DMA_WRITE: u16 = 2 << 4;
pub const DMA_READ: u16 = 3 << 4;
pub const IRQ_ON: u16 = 1 << 6;
pub const REVERB_ON: u16 = 1 << 7;
pub const UNMUTED: u16 = 1 << 14;
pub const ENABLED: u16 = 1 << 15;

/// The value last written to each register.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Registers(crate::memory::Memory<u16, 0x200>);

impl Registers {
    pub fn get(&self, offset: u32) -> u16 {
        self.0[(offset as usize / 2) % 0x200]
    }

    pub fn set(&mut self, offset: u32, value: u16) {
        self.0[(offset as usize / 2) % 0x200] = value;
    }

    /// The left and right volumes at `offset`.
    pub fn volumes(&self, offset: u32) -> [i16; 2] {
        [offset, offset + 2].map(|offset| self.get(offset) as i16)
    }

    /// A bit for each voice.
    pub fn voices(&self, offset: u32) -> u32 {
        (u32::from(self.get(offset)) | u32::from(self.get(offset + 2)) << 16) & 0xff_ffff
    }

    /// Whether all of `bits` are set in the control register.
    pub fn has(&self, bits: u16) -> bool {
        self.get(SPUCNT) & bits == bits
    }

    /// The voices whose pitch is bent. The first has none before it to do so.
    pub fn modulated(&self) -> u32 {
        self.voices(PMON) & !1
    }

    /// Whether the capture buffers show in the status register and can interrupt.
    pub fn capture_is_watched(&self) -> bool {
        self.get(TRANSFER_CONTROL) & 0xc != 0
    }
}
