//! Tells the tests whether this machine can run the vector path. A Rust test cannot skip itself, and
//! one that passed without having run would mislead.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(avx2_runs_here)");
    #[cfg(target_arch = "x86_64")]
    if !cfg!(feature = "portable")
        && is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi2")
    {
        println!("cargo::rustc-cfg=avx2_runs_here");
    }
}
