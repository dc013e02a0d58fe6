// The app's part of a time step: the triplets and the right side of its system, and the normals.

override SIDE: u32;
override BALL: f32;
override H: f32;

const GRAVITY = vec3f(0.0, -9.81, 0.0);
const IDENTITY = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
// How far the cloth keeps from a surface, how hard that pushes back, and how much it drags.
const THICKNESS = 0.012;
const CONTACT_STIFFNESS = 4e5;
const FRICTION = 200.0;

// A vec3f in a buffer would be padded.
alias Three = array<f32, 3>;

struct Vertex { position: Three, normal: Three }
struct Spring { one: u32, other: u32, rest: f32, stiffness: f32 }
struct Triplet { row: u32, column: u32, value: f32 }

@group(0) @binding(0) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(1) var<storage, read_write> velocities: array<Three>;
@group(0) @binding(2) var<storage, read_write> springs: array<Spring>;
@group(0) @binding(3) var<storage, read_write> stiffness: array<f32>;
@group(0) @binding(4) var<storage, read_write> impulses: array<Three>;
@group(0) @binding(5) var<storage, read_write> momenta: array<Three>;
@group(0) @binding(6) var<storage, read_write> contacts: array<Triplet>;
@group(0) @binding(7) var<storage, read_write> count: atomic<u32>;

fn load(v: Three) -> vec3f { return vec3f(v[0], v[1], v[2]); }
fn store(v: vec3f) -> Three { return Three(v.x, v.y, v.z); }
fn position(vertex: u32) -> vec3f { return load(vertices[vertex].position); }

// The matrix that scales by `along` in this direction, and by `across` in the other two.
fn scaling(unit: vec3f, along: f32, across: f32) -> mat3x3f {
    return (along - across) * mat3x3f(unit * unit.x, unit * unit.y, unit * unit.z) + across * IDENTITY;
}

@compute @workgroup_size(64)
fn each_spring(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&springs) { return; }
    let spring = springs[id.x];
    let span = position(spring.other) - position(spring.one);
    let size = max(length(span), 1e-6);
    let strain = 1.0 - spring.rest / size;
    impulses[id.x] = store(H * spring.stiffness * strain * span);

    // A compressed spring gets no stiffness across, which keeps the matrix positive definite.
    let block = H * H * spring.stiffness * scaling(span / size, 1.0, max(strain, 0.0));
    for (var cell = 0u; cell < 36u; cell++) {
        stiffness[36u * id.x + cell] = select(-1.0, 1.0, cell < 18u) * block[cell % 9u / 3u][cell % 3u];
    }
}

// Adds a contact if the vertex would pass a surface in this step, and gives its impulse.
fn touch(vertex: u32, velocity: vec3f, normal: vec3f, height: f32) -> vec3f {
    let gap = height - THICKNESS;
    if min(gap, gap + H * dot(normal, velocity)) > 0.0 { return vec3f(); }
    let block = scaling(normal, H * H * CONTACT_STIFFNESS, H * FRICTION);
    let first = atomicAdd(&count, 9u);
    for (var cell = 0u; cell < 9u && first + cell < arrayLength(&contacts); cell++) {
        let at = vec2u(cell / 3u, cell % 3u);
        contacts[first + cell] = Triplet(3u * vertex + at.x, 3u * vertex + at.y, block[at.x][at.y]);
    }
    return -H * CONTACT_STIFFNESS * gap * normal;
}

@compute @workgroup_size(64)
fn each_vertex(@builtin(global_invocation_id) id: vec3u) {
    let vertex = id.x;
    if vertex >= arrayLength(&vertices) { return; }
    let x = position(vertex);
    let falling = load(velocities[vertex]) + H * GRAVITY;
    let radial = x - vec3f(0.0, BALL, 0.0);
    let ball = touch(vertex, falling, normalize(radial), length(radial) - BALL);
    let ground = touch(vertex, falling, vec3f(0.0, 1.0, 0.0), x.y);
    momenta[vertex] = store(falling + ball + ground);

    let cell = vec2u(vertex % SIDE, vertex / SIDE);
    let back = vec2u(cell > vec2u(0u));
    let ahead = vec2u(cell < vec2u(SIDE - 1u));
    let across = position(vertex + ahead.x) - position(vertex - back.x);
    let down = position(vertex + ahead.y * SIDE) - position(vertex - back.y * SIDE);
    vertices[vertex].normal = store(normalize(cross(down, across)));
}
