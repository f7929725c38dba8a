fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // As much as a native thread has, for the deepest calls that the host allows.
        println!("cargo::rustc-link-arg=-zstack-size={}", 8 << 20);
    } else {
        napi_build::setup();
    }
}
