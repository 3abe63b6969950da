//! LimboAI's resources. The header decides which reader gets a file, so the input is what follows it.
#![no_main]

use bt_chromosome::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    btlab_fuzz::check_tree_file(
        &[b"[gd_resource type=\"BehaviorTree\" format=3]\n", bytes].concat(),
        Format::Godot,
    );
});
