#![no_main]

navbake_fuzz::fuzz!(OldMaps);
