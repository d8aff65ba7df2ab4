// The WebGL plumbing.

/** The width of the textures that hold lists. */
export const ROW = 2048;

export class Program {
  /** @param {WebGL2RenderingContext} gl @param {string[]} sources The vertex and the fragment shader. */
  constructor(gl, sources) {
    this.gl = gl;
    this.program = gl.createProgram();
    const logs = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((kind, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, sources[index]);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error(`a shader failed: ${logs.join("")}${gl.getProgramInfoLog(this.program)}`);
    }
  }

  /** Draws triangles. Shaders fetch their corners from textures, so there are no vertex buffers.
   * @param {Record<string, number | number[] | WebGLTexture>} uniforms @param {number} count */
  draw(uniforms, count, first = 0) {
    const { gl, program } = this;
    let unit = 0;
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) {
      const place = gl.getUniformLocation(program, name);
      if (typeof value === "number") gl.uniform1f(place, value);
      else if (!Array.isArray(value)) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, value);
        gl.uniform1i(place, unit++);
      } else if (value.length === 16) gl.uniformMatrix4fv(place, false, value);
      else if (value.length === 4) gl.uniform4fv(place, value);
      else gl.uniform3fv(place, value);
    }
    gl.drawArrays(gl.TRIANGLES, first, count);
  }
}

/** Uploads arrays as textures, and frees those that a frame did not use. */
export class Textures {
  /** @type {Map<ArrayBufferView, WebGLTexture>} */
  uploaded = new Map();
  /** @type {Set<ArrayBufferView>} */
  used = new Set();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
  }

  /** @param {Faces} faces */
  ofFaces(faces) {
    return this.of(faces, [this.gl.RGBA32I, this.gl.RGBA_INTEGER, this.gl.INT], 4, ROW);
  }

  /** @param {Float32Array} corners */
  ofCorners(corners) {
    return this.of(corners, [this.gl.RGB32F, this.gl.RGB, this.gl.FLOAT], 3, ROW);
  }

  /** @param {Slice} slice */
  ofSlice({ texels, width }) {
    return this.of(texels, [this.gl.RG32F, this.gl.RG, this.gl.FLOAT], 2, width);
  }

  /** Red, green, blue and opacity for each label. @param {Colour[]} colours */
  ofPalette(colours) {
    return this.of(
      new Uint8Array(colours.flat()),
      [this.gl.RGBA8, this.gl.RGBA, this.gl.UNSIGNED_BYTE],
      4,
      ROW,
    );
  }

  /** @param {Int32Array | Float32Array | Uint8Array} numbers @param {number[]} formats
   * @param {number} channels @param {number} width */
  of(numbers, [stored, format, type], channels, width) {
    const { gl } = this;
    this.used.add(numbers);
    const known = this.uploaded.get(numbers);
    if (known) return known;
    const texture = gl.createTexture();
    const [rows, rest] = [Math.floor(numbers.length / channels / width), (numbers.length / channels) % width];
    const height = Math.max(1, rows + Math.sign(rest));
    if (height > gl.getParameter(gl.MAX_TEXTURE_SIZE))
      throw new Error("it is too large for this device; lower --max-faces");
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, stored, width, height);
    if (rows) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, rows, format, type, numbers);
    if (rest)
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, rows, rest, 1, format, type, numbers, rows * width * channels);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    this.uploaded.set(numbers, texture);
    return texture;
  }

  endFrame() {
    for (const [numbers, texture] of this.uploaded) {
      if (this.used.has(numbers)) continue;
      this.gl.deleteTexture(texture);
      this.uploaded.delete(numbers);
    }
    this.used.clear();
  }
}
