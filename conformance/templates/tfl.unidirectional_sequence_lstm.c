#include <assay/tfl_unidirectional_sequence_lstm.h>

typedef assay_unidirectional_sequence_lstm_params params;

/* 65536 / (1 + exp(-i / 24)), as every runtime has it. */
static const uint16_t table[256] = {
    32768, 33451, 34133, 34813, 35493, 36169, 36843, 37513, 38180, 38841, 39498, 40149, 40794,
    41432, 42064, 42688, 43304, 43912, 44511, 45102, 45683, 46255, 46817, 47369, 47911, 48443,
    48964, 49475, 49975, 50464, 50942, 51409, 51865, 52311, 52745, 53169, 53581, 53983, 54374,
    54755, 55125, 55485, 55834, 56174, 56503, 56823, 57133, 57433, 57724, 58007, 58280, 58544,
    58800, 59048, 59288, 59519, 59743, 59959, 60168, 60370, 60565, 60753, 60935, 61110, 61279,
    61441, 61599, 61750, 61896, 62036, 62172, 62302, 62428, 62549, 62666, 62778, 62886, 62990,
    63090, 63186, 63279, 63368, 63454, 63536, 63615, 63691, 63765, 63835, 63903, 63968, 64030,
    64090, 64148, 64204, 64257, 64308, 64357, 64405, 64450, 64494, 64536, 64576, 64614, 64652,
    64687, 64721, 64754, 64786, 64816, 64845, 64873, 64900, 64926, 64950, 64974, 64997, 65019,
    65039, 65060, 65079, 65097, 65115, 65132, 65149, 65164, 65179, 65194, 65208, 65221, 65234,
    65246, 65258, 65269, 65280, 65291, 65301, 65310, 65319, 65328, 65337, 65345, 65352, 65360,
    65367, 65374, 65381, 65387, 65393, 65399, 65404, 65410, 65415, 65420, 65425, 65429, 65433,
    65438, 65442, 65445, 65449, 65453, 65456, 65459, 65462, 65465, 65468, 65471, 65474, 65476,
    65479, 65481, 65483, 65485, 65488, 65489, 65491, 65493, 65495, 65497, 65498, 65500, 65501,
    65503, 65504, 65505, 65507, 65508, 65509, 65510, 65511, 65512, 65513, 65514, 65515, 65516,
    65517, 65517, 65518, 65519, 65520, 65520, 65521, 65522, 65522, 65523, 65523, 65524, 65524,
    65525, 65525, 65526, 65526, 65526, 65527, 65527, 65528, 65528, 65528, 65529, 65529, 65529,
    65529, 65530, 65530, 65530, 65530, 65531, 65531, 65531, 65531, 65531, 65532, 65532, 65532,
    65532, 65532, 65532, 65533, 65533, 65533, 65533, 65533, 65533, 65533, 65533, 65534, 65534,
    65534, 65534, 65534, 65534, 65534, 65534, 65534, 65534, 65535};

/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high =
      ((int64_t)x * (INT32_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
}

static int32_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
}

static int32_t in_16_bits(int32_t x) { return clamp(x, INT16_MIN, INT16_MAX); }

/* There are 2^bits steps between two entries. `limit` stands for all from the last entry on. */
static int32_t interpolate(int32_t s, int bits, int32_t limit) {
  const int32_t size = s < 0 ? -s : s;
  const int32_t i = size >> bits;
  if (i >= 255) return limit;
  return (table[i] << bits) + (size & ((1 << bits) - 1)) * (table[i + 1] - table[i]);
}

/* These two take steps of 1 / 12288, and give 15 fraction bits. */
static int32_t logistic(int32_t s) {
  const int32_t p = (interpolate(s, 9, 32767 << 10) + 512) >> 10;
  return s < 0 ? 32768 - p : p;
}

static int32_t tangent(int32_t s) {
  const int32_t p = (interpolate(s, 8, 65535 << 8) - (1 << 23) + 128) >> 8;
  return s < 0 ? -p : p;
}

/* The sum is unsigned, since only a whole one is sure to fit. */
static int32_t dot(const int8_t* x, int32_t offset, const int8_t* w, int32_t size, int32_t bias) {
  uint32_t sum = (uint32_t)bias;
  for (int32_t i = 0; i < size; ++i) sum += (uint32_t)((x[i] + offset) * w[i]);
  return (int32_t)sum;
}

/* The argument of one gate of one unit. The gates are the input, forget, cell and output gate. */
static int32_t gate(const params* p, const assay_tensor* in, int which, int32_t unit,
                    const int8_t* x, const int8_t* hidden) {
  const int32_t all[4][4] = {{p->input_gate_input_multiplier, p->input_gate_input_shift,
                              p->input_gate_hidden_multiplier, p->input_gate_hidden_shift},
                             {p->forget_gate_input_multiplier, p->forget_gate_input_shift,
                              p->forget_gate_hidden_multiplier, p->forget_gate_hidden_shift},
                             {p->cell_gate_input_multiplier, p->cell_gate_input_shift,
                              p->cell_gate_hidden_multiplier, p->cell_gate_hidden_shift},
                             {p->output_gate_input_multiplier, p->output_gate_input_shift,
                              p->output_gate_hidden_multiplier, p->output_gate_hidden_shift}};
  const int32_t* own = all[which];
  const int8_t* over_x = in[1 + which].data;
  const int8_t* over_hidden = in[5 + which].data;
  const int32_t* bias = in[9 + which].data;
  const int32_t of_x =
      dot(x, p->input_offset, &over_x[(ptrdiff_t)unit * p->input_size], p->input_size, bias[unit]);
  const int32_t of_hidden = dot(hidden, -p->output_offset,
                                &over_hidden[(ptrdiff_t)unit * p->hidden_size], p->hidden_size, 0);
  return 3 * in_16_bits(in_16_bits(rescale(of_x, own[0], own[1])) +
                        in_16_bits(rescale(of_hidden, own[2], own[3])));
}

/* Replace this function. It takes one row through one step. */
static void my_kernel(const params* p, const assay_tensor* in, const int8_t* x, int8_t* hidden,
                      int16_t* cell, int8_t* y) {
  const int32_t left = p->cell_scale_power > -12 ? p->cell_scale_power + 12 : 0;
  const int32_t right = left - 12 - p->cell_scale_power;
  for (int32_t unit = 0; unit < p->hidden_size; ++unit) {
    const int32_t i = logistic(gate(p, in, 0, unit, x, hidden));
    const int32_t f = logistic(gate(p, in, 1, unit, x, hidden));
    const int32_t g = tangent(gate(p, in, 2, unit, x, hidden));
    const int32_t o = logistic(gate(p, in, 3, unit, x, hidden));
    int32_t c =
        in_16_bits(rescale(f * cell[unit], p->forget_to_cell_multiplier, p->forget_to_cell_shift) +
                   rescale(i * g, p->input_to_cell_multiplier, p->input_to_cell_shift));
    if (p->cell_clip >= 0) c = clamp(c, -p->cell_clip, p->cell_clip);
    cell[unit] = (int16_t)c;
    const int32_t t = tangent((3 * c * (1 << left) + ((1 << right) >> 1)) >> right);
    const int32_t shown = rescale(o * t, p->output_multiplier, p->output_shift);
    y[unit] = (int8_t)clamp(shown + p->output_offset, INT8_MIN, INT8_MAX);
  }
  for (int32_t unit = 0; unit < p->hidden_size; ++unit) hidden[unit] = y[unit];
}

static assay_status run(assay_call* call) {
  const params p = assay_unidirectional_sequence_lstm_prepared(call);
  const int8_t* x = call->inputs[0].data;
  int8_t* y = call->outputs[0].data;
  /* Each state is one buffer, so the data of these two outputs are also those of the last inputs.
   */
  int8_t* hidden = call->outputs[1].data;
  int16_t* cell = call->outputs[2].data;
  for (ptrdiff_t row = 0; row < p.batch_size; ++row) {
    for (ptrdiff_t step = 0; step < p.time_steps; ++step) {
      const ptrdiff_t line = p.time_major ? step * p.batch_size + row : row * p.time_steps + step;
      my_kernel(&p, call->inputs, &x[line * p.input_size], &hidden[row * p.hidden_size],
                &cell[row * p.hidden_size], &y[line * p.hidden_size]);
    }
  }
  return ASSAY_OK;
}

static const assay_op my_op = {
    .name = "tfl.unidirectional_sequence_lstm", .run = run, .types = "i8", .prepared = true};
const assay_backend my_backend = {.name = "my kernel", .ops = &my_op, .op_count = 1};
