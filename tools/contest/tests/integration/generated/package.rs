//! The packages of a program: their editions, dependencies and features.

use fastrand::Rng;

/// Every package declares these. A random part of them is on.
pub const FEATURES: [&str; 3] = ["fast", "wide", "checked"];
const LIBRARIES: [&str; 3] = ["algebra", "graphs", "strings"];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Edition {
    Rust2015 = 2015,
    Rust2018 = 2018,
    Rust2021 = 2021,
    Rust2024 = 2024,
}

pub struct Package {
    pub name: &'static str,
    pub edition: Edition,
    pub dependencies: Vec<Dependency>,
    /// Whether its users take its macros with `#[macro_use]`, rather than by their paths.
    pub has_macro_use: bool,
    default_features: Vec<&'static str>,
}

pub struct Dependency {
    pub package: &'static str,
    /// The name that the code uses, which differs from the package's if the dependency is renamed.
    pub alias: String,
    pub has_macro_use: bool,
    features: Vec<&'static str>,
}

/// Draws one to three libraries and then the binary `app`. Each depends only on those before it.
pub fn draw(rng: &mut Rng) -> Vec<Package> {
    let mut packages: Vec<Package> = Vec::new();
    for &name in LIBRARIES[..rng.usize(1..=3)].iter().chain(&["app"]) {
        let mut dependencies = Vec::new();
        for library in &packages {
            let is_used = packages.iter().any(|user| user.dependency(library.name).is_some());
            if rng.u8(..3) > 0 || name == "app" && !is_used {
                dependencies.push(Dependency::draw(rng, library));
            }
        }
        let editions = [Edition::Rust2015, Edition::Rust2018, Edition::Rust2021, Edition::Rust2024];
        let edition = rng.choice(editions).unwrap();
        let default_features = some_features(rng);
        packages.push(Package { name, edition, dependencies, has_macro_use: rng.bool(), default_features });
    }
    packages
}

impl Package {
    pub fn dependency(&self, package: &str) -> Option<&Dependency> {
        self.dependencies.iter().find(|dependency| dependency.package == package)
    }

    pub fn manifest(&self) -> String {
        let mut text = format!("[package]\nname = '{}'\nversion = '0.1.0'\n", self.name);
        text += &format!("edition = '{}'\n\n[features]\ndefault = {:?}\n", self.edition as u16, self.default_features);
        for feature in FEATURES {
            text += &format!("{feature} = []\n");
        }
        text += "\n[dependencies]\n";
        for Dependency { package, alias, features, .. } in &self.dependencies {
            text += &format!("{alias} = {{ package = '{package}', path = '../{package}', features = {features:?} }}\n");
        }
        text
    }

    /// The `extern crate` items that its root needs.
    pub fn extern_crates(&self) -> String {
        let mut text = String::new();
        for Dependency { alias, has_macro_use, .. } in &self.dependencies {
            if *has_macro_use {
                text += &format!("#[macro_use]\nextern crate {alias};\n");
            } else if self.edition == Edition::Rust2015 {
                text += &format!("extern crate {alias};\n");
            }
        }
        text
    }
}

impl Dependency {
    fn draw(rng: &mut Rng, library: &Package) -> Self {
        let alias = if rng.u8(..3) == 0 { format!("my_{}", library.name) } else { library.name.to_owned() };
        Self { package: library.name, alias, has_macro_use: library.has_macro_use, features: some_features(rng) }
    }
}

fn some_features(rng: &mut Rng) -> Vec<&'static str> {
    FEATURES.into_iter().filter(|_| rng.u8(..4) == 0).collect()
}
