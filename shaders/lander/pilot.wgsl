// Twin: src/lander/pilot.rs.

fn approach(distance: f32, braking: f32, pull: f32) -> f32 {
    let knee = braking / pull;
    return sqrt(2.0 * braking * distance + knee * knee) - knee;
}

fn steer(p: Pilot, r: Rocket, site: Site, highest: f32, shove: f32) -> vec2f {
    return vec2f();
}
fn feel(a: Rocket, b: Rocket, g: f32, s: f32) -> f32 { return 0.0; }
