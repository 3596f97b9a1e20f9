//! The built-in fonts. Pictures and the window both take them from here, so that the program holds each only once.

pub(crate) static PROPORTIONAL: &[u8] = epaint_default_fonts::UBUNTU_LIGHT;
pub(crate) static MONOSPACE: &[u8] = epaint_default_fonts::HACK_REGULAR;
