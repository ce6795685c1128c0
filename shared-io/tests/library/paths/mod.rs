//! The fuzzer's comparison, on seeded inputs.

mod compare;

#[test]
fn the_paths_agree_on_awkward_bytes() {
    let pieces: [&[u8]; 15] = [
        b" ",
        b"\n",
        b"-",
        b"0",
        b"7",
        b"92",
        b"99999999",
        b"\r\n",
        b".",
        b"\0",
        b"\x1A",
        b"\xC2\xA0",
        b"\xE2\x80\x8B",
        b"\xFF\xFE",
        b"\xE2",
    ];
    for seed in 0..1500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let kinds = rng.usize(7..=pieces.len());
        let mut data: Vec<u8> = (0..5).map(|_| rng.u8(..)).collect();
        (0..rng.usize(..120)).for_each(|_| data.extend(pieces[rng.usize(..kinds)]));
        compare::readers_agree(&data);
        compare::writers_agree(&data);
    }
}

#[test]
fn the_paths_agree_on_words_among_numbers() {
    let pieces = ["Q", "add", "-", "a-1", "7x", "-0", "-12", "+3", "1.5", "922337203685477580", "34", "5", "\x7F", "é"];
    let blanks = [" ", "\n", " ", "\r\n", &" ".repeat(30)];
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (kinds, blank_kinds) = (rng.usize(2..=pieces.len()), rng.usize(1..=blanks.len()));
        let mut data: Vec<u8> = (0..5).map(|_| rng.u8(..)).collect();
        for _ in 0..rng.usize(..1500) {
            for _ in 0..[1, 1, 1, 2, 4][rng.usize(..5)] {
                data.extend(pieces[rng.usize(..kinds)].bytes());
            }
            data.extend(blanks[rng.usize(..blank_kinds)].bytes());
        }
        compare::readers_agree(&data);
    }
}
