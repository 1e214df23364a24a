//! The two things whose rules are vectorised: cells, in strips, and ants, in troops.

pub struct Subject {
    /// The file that the build writes.
    pub output: &'static str,
    /// The type that stands for a rule's `cell` or `sheet`.
    pub(super) context: &'static str,
    /// The rules that the twin calls.
    pub(super) entry_points: &'static [&'static str],
    /// Files of `twin/`, each of whose public functions stands in for the one of its name.
    pub(super) by_hand: &'static [&'static str],
    /// Rules that few lanes need at once. They stay as they are written, and are called for one lane
    /// after another. Each must be `pub(crate)`, in a file that `plain` in `vector_ants.rs` lists.
    pub(super) one_at_a_time: &'static [&'static str],
    /// Whether `&&` and `||` work out their right side only for the lanes that need it. That pays
    /// where each lane reads from a place of its own, which is dearer than a test of the mask.
    pub(super) short_circuits: bool,
}

/// Those of the grid, the scent and the air.
pub const CELLS: Subject = Subject {
    output: "strip_rules.rs",
    context: "Strip",
    entry_points: &[
        "open_faces",
        "slow_wind",
        "carry_wind",
        "project_wind",
        "publish_wind",
        "find_surplus",
        "coarsen_openings",
        "relax_pressure",
        "restrict_surplus",
        "correct_pressure",
        "give_gases",
        "take_gases",
        "fade_scent",
        "conduct_in_metal",
        "warm_metal",
        "flow_heat",
        "flow_matter",
        "settle_bare",
        "settle",
        "apply_stamp",
        "watch_flames",
        "pour_liquid",
        "slide_powders",
    ],
    by_hand: &[
        "access",
        "arithmetic",
        "counters",
        "crossings",
        "scattered",
        "shortcuts",
    ],
    one_at_a_time: &[],
    short_circuits: false,
};

pub const ANTS: Subject = Subject {
    output: "troop_rules.rs",
    context: "SheetData",
    entry_points: &["walk"],
    by_hand: &["arithmetic", "scattered", "troop_access"],
    one_at_a_time: &[
        "deliver_crumb",
        "displace",
        "is_in_view",
        "is_walled_off",
        "keep_to_edge",
        "leaves_edge",
        "pay_out_route",
        "take_crumb",
        "take_in_route",
    ],
    short_circuits: true,
};
