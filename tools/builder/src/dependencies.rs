//! A package's dependencies, also without a network.
//!
//! `cargo metadata` downloads the dependencies of every member, target and test. After a plain `cargo build`, those
//! may be missing, and then the packages that the build itself uses must do.

use crate::cargo::is_local;
use crate::{Build, Builder, JudgeFlags, cargo_command, package_dir};
use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Metadata, Target};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::process::Command;

/// A workspace with the packages below one of its programs.
#[derive(Debug)]
pub struct Dependencies {
    /// What `cargo metadata` gives, with the graph of dependencies.
    pub metadata: Metadata,
    /// The dependencies for other targets that local packages have, and that could not be downloaded.
    pub unavailable: Vec<String>,
}

impl Builder<'_> {
    /// Reads the dependencies of a program. This builds it if Cargo cannot download them all.
    pub fn dependencies(&self, target: &Target, judge: &JudgeFlags) -> Result<Dependencies> {
        let mut command = cargo_command("metadata", self.metadata, self.package);
        // Nobody should wait for a network that the build may not need.
        command.env("CARGO_NET_RETRY", "0").env("CARGO_HTTP_TIMEOUT", "10");
        if let Ok(metadata) = read(command) {
            return Ok(Dependencies { metadata: serde_json::from_slice(&metadata)?, unavailable: Vec::new() });
        }
        let metadata = self.metadata_of(&self.judged(target, judge)?)?;
        let mut unavailable = Vec::new();
        for package in metadata.packages.iter().filter(|package| package.source.is_none()) {
            for dependency in &package.dependencies {
                let is_missing = !metadata.packages.iter().any(|known| known.name == dependency.name);
                if is_missing && dependency.target.is_some() {
                    unavailable.push(dependency.name.clone());
                }
            }
        }
        Ok(Dependencies { metadata, unavailable })
    }

    /// Puts together what `cargo metadata` would say about the packages of this build alone.
    fn metadata_of(&self, build: &Build) -> Result<Metadata> {
        let artifacts: BTreeMap<_, _> = build.artifacts.iter().map(|built| (&built.package_id, built)).collect();
        let mut packages = Vec::new();
        let mut nodes = Vec::new();
        for &artifact in artifacts.values() {
            packages.push(self.package_of(artifact)?);
            let edges = edges_from(artifact, build);
            let dependencies: Vec<&Value> = edges.iter().map(|edge| &edge["pkg"]).collect();
            let (id, features) = (&artifact.package_id, &artifact.features);
            nodes.push(json!({ "id": id, "deps": edges, "dependencies": dependencies, "features": features }));
        }
        let mut metadata = self.metadata.clone();
        metadata.packages = serde_json::from_value(packages.into())?;
        metadata.resolve = serde_json::from_value(json!({ "nodes": nodes }))?;
        Ok(metadata)
    }

    fn package_of(&self, artifact: &Artifact) -> Result<Value> {
        if let Some(member) = self.metadata.packages.iter().find(|member| member.id == artifact.package_id) {
            return Ok(serde_json::to_value(member)?);
        }
        let mut command = crate::cargo::plain_cargo_command("metadata");
        command.args(["--no-deps", "--manifest-path", artifact.manifest_path.as_str()]);
        command.current_dir(package_dir(self.package));
        let metadata: Value = serde_json::from_slice(&read(command)?)?;
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let package = packages.find(|package| package["manifest_path"] == artifact.manifest_path.as_str());
        let mut package = package.with_context(|| format!("Cargo cannot read {}", artifact.manifest_path))?.clone();
        // Read from its folder, every package looks like a local one.
        package["id"] = json!(artifact.package_id);
        if !is_local(&artifact.package_id) {
            package["source"] = json!(artifact.package_id);
        }
        Ok(package)
    }
}

/// The libraries that the compiler was given for a package's crates.
fn edges_from(artifact: &Artifact, build: &Build) -> Vec<Value> {
    let is_in = |artifact: &Artifact, dir| artifact.manifest_path.parent().is_some_and(|own| own.as_std_path() == dir);
    let mut edges = Vec::new();
    for unit in build.units.iter().filter(|unit| is_in(artifact, &unit.package_dir)) {
        for (name, stem) in unit.externs() {
            if let Some(library) = build.units.iter().find(|library| library.stem == stem)
                && let Some(built) = build.artifacts.iter().find(|built| is_in(built, &library.package_dir))
            {
                edges.push(json!({ "name": name, "pkg": built.package_id, "dep_kinds": [{ "kind": null }] }));
            }
        }
    }
    edges
}

fn read(mut command: Command) -> Result<Vec<u8>> {
    let output = command.arg("--format-version=1").output().context("cannot run cargo")?;
    ensure!(output.status.success(), "`cargo metadata` failed:\n{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}
