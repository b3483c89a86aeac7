export function draw(canvas, { extent, quantum }, bodies) {
  const pen = canvas.getContext("2d");
  const scale = Math.min(canvas.width / extent.size[0], canvas.height / extent.size[1]);
  pen.reset();
  pen.setTransform(scale, 0, 0, -scale, -extent.min[0] * scale, canvas.height + extent.min[1] * scale);
  for (const { look, box } of bodies.values()) {
    pen.fillStyle = ["#e9a23b", "#556", "#4aa3df"][look & 3];
    pen.fillRect(...box.map((part) => part * quantum));
  }
}
