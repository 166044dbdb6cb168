// Keeps the ball in sight. Each of `wwm_parameters` is a followed ball and its distance from its own camera's eye,
// by which a view knows which one is its own.

// How much of a surface at this point is left, from 1 down to a trace between the camera and its ball.
fn presence(world: vec3f) -> f32 {
    var ball = vec4f(0.0);
    for (var i = 0; i < 4; i++) {
        let followed = wwm_parameters[i];
        ball = select(ball, followed, abs(distance(followed.xyz, view.eye) - followed.w) < 0.002);
    }
    let sight = (ball.xyz - view.eye) / max(ball.w, 1e-3);
    let along = dot(world - view.eye, sight);
    let aside = length(world - view.eye - sight * along);
    let before = saturate((ball.w - 0.45 - along) * 2.5) * saturate(ball.w);
    let above = saturate((world.y - ball.y + 0.3) * 5.0);
    return 1.0 - 0.8 * saturate((0.95 - aside) * 3.0) * before * above;
}
