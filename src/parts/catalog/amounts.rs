//! The amounts in a name: how many of a card, and how much memory.

use std::sync::LazyLock;

use regex::Regex;

/// More than any machine holds, and few enough to judge at once.
const MOST_OF_ONE_PART: usize = 64;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a constant, which the tests compile")
}

/// `2x RTX 3060` is two of `RTX 3060`. The number must come first, because `Ventus 2X` is a cooler.
pub fn counted(name: &str) -> Option<(usize, &str)> {
    static COUNT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\s*([0-9]{1,2}) ?[xX×*] ?([^0-9 ].*|[0-9]{3}.*)$"));
    let [count, part] = COUNT.captures(name)?.extract().1;
    Some((count.parse().ok().filter(|count| (1..=MOST_OF_ONE_PART).contains(count))?, part))
}

/// `RTX 3090 x2`. The `x` must be lower case, because a Radeon HD 4870 X2 is one card.
pub fn counted_after(name: &str) -> Option<(usize, &str)> {
    let (part, count) = name.trim_end().rsplit_once(" x").or_else(|| name.trim_end().rsplit_once(" ×"))?;
    Some((count.trim().parse().ok().filter(|count| (2..=8).contains(count))?, part))
}

/// `dual RTX 3090`, `two RTX 3090` and `2 RTX 3090`. With a capital, `Dual` is one of ASUS's coolers.
pub fn counted_in_words(name: &str) -> Option<(usize, &str)> {
    let (word, part) = name.trim_start().split_once(' ')?;
    let count = match word {
        "dual" | "two" | "Two" => 2,
        "three" | "Three" => 3,
        "four" | "Four" => 4,
        _ => word.parse().ok().filter(|count| (2..=8).contains(count))?,
    };
    Some((count, part))
}

/// The GiB of a name that is nothing but memory: `64GB`, `2x16 GB DDR5-5600`.
pub fn memory_alone(name: &str) -> Option<u32> {
    static MEMORY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)^\s*(?:([0-9]{1,2}) ?[x×] ?)?([0-9]{1,4}) ?([gt])i?b(?: (?:of|ram|ecc|unified|memory|(?:lp)?ddr\S*))*\s*$",
        )
    });
    let found = MEMORY.captures(name)?;
    let number = |group| found.get(group).and_then(|digits| digits.as_str().parse::<u32>().ok());
    let unit = if found[3].eq_ignore_ascii_case("t") { 1024 } else { 1 };
    Some(number(1).unwrap_or(1) * number(2)? * unit).filter(|gib| *gib > 0)
}

static SIZE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b([0-9]{1,4}) ?gi?b\b(?: (?<memory>ram|(?:lp)?ddr)| (?<other>m\.2|pcie|nvme|ssd|hdd|emmc|storage|rom|vram))?",
    )
});

/// The system memory in a computer's product title. A size followed by a word such as `RAM` or `DDR5` is
/// preferred. Otherwise it is the smallest size that `can_be` accepts.
pub fn memory_in(title: &str, can_be: impl Fn(u32) -> bool) -> Option<u32> {
    let sizes = SIZE.captures_iter(title).filter(|found| found.name("other").is_none());
    let sizes = sizes.filter_map(|found| Some((found.name("memory").is_none(), found[1].parse().ok()?)));
    sizes.filter(|&(is_unsaid, gib)| gib > 0 && (!is_unsaid || can_be(gib))).min().map(|(_, gib)| gib)
}

pub fn before_memory(name: &str) -> &str {
    &name[..SIZE.find(name).map_or(name.len(), |size| size.start())]
}
