#include <assay/tfl_unidirectional_sequence_lstm.h>
#include <string.h>

#include "adapter.h"

typedef assay_unidirectional_sequence_lstm_params prepared;

/* Each kind of input is there four times, in this order of the gates. */
enum { INPUT_GATE, FORGET_GATE, CELL_GATE, OUTPUT_GATE, GATES };
enum { OVER_X = 1, OVER_HIDDEN = 5, BIASES = 9, HIDDEN = 13, CELL = 14 };

#define SIZES(p)                                                                            \
  .time_major = (p).time_major, .batch_size = (p).batch_size, .time_steps = (p).time_steps, \
  .input_size = (p).input_size, .hidden_size = (p).hidden_size

static void* like_the_cell(assay_call* call) {
  return assay_scratch(call, assay_data_size(&call->inputs[CELL]), call->inputs[CELL].element_size);
}

static bool is_at_rest(const assay_tensor* state) {
  const uint8_t* bytes = state->data;
  for (size_t i = 0; i < assay_data_size(state); ++i) {
    if (bytes[i] != (uint8_t)state->zero_point) return false;
  }
  return true;
}

static bool starts_at_rest(const assay_call* call) {
  return is_at_rest(&call->inputs[HIDDEN]) && is_at_rest(&call->inputs[CELL]);
}

/* A call without a hidden state starts from rest. The new state is then the last step's output. */
static void keep_the_last_step(assay_call* call, const prepared* p) {
  const size_t size = (size_t)p->hidden_size * call->outputs[0].element_size;
  const size_t rows = (size_t)p->batch_size;
  const size_t steps = (size_t)p->time_steps;
  for (size_t row = 0; row < rows; ++row) {
    const size_t line = p->time_major ? (steps - 1) * rows + row : row * steps + steps - 1;
    memcpy((uint8_t*)IN(HIDDEN) + row * size, (const uint8_t*)OUT + line * size, size);
  }
}

/* A runtime folds the offsets into the biases beforehand. */
typedef void (*folder)(void* sums, int32_t columns, int32_t rows, const void* weights,
                       int32_t offset, const void* bias);

static void fold_32(void* sums, int32_t columns, int32_t rows, const void* weights, int32_t offset,
                    const void* bias) {
  arm_vector_sum_s8(sums, columns, rows, weights, offset, 0, bias);
}

static void fold_64(void* sums, int32_t columns, int32_t rows, const void* weights, int32_t offset,
                    const void* bias) {
  arm_vector_sum_s8_s64(sums, columns, rows, weights, offset, bias);
}

#define RATIOS(gate)                                 \
  {.input_multiplier = p->gate##_input_multiplier,   \
   .input_shift = p->gate##_input_shift,             \
   .hidden_multiplier = p->gate##_hidden_multiplier, \
   .hidden_shift = p->gate##_hidden_shift}

/* False if memory is short. */
static bool set_up(assay_call* call, const prepared* p, folder fold, cmsis_nn_lstm_params* params,
                   cmsis_nn_lstm_context* buffers) {
  const size_t size = assay_data_size(&call->inputs[BIASES]);
  uint8_t* sums = assay_scratch(call, size * 2 * GATES, call->inputs[BIASES].element_size);
  cmsis_nn_lstm_gate gates[GATES] = {RATIOS(input_gate), RATIOS(forget_gate), RATIOS(cell_gate),
                                     RATIOS(output_gate)};
  for (size_t i = 0; sums && i < GATES; ++i) {
    uint8_t* of_x = &sums[2 * i * size];
    fold(of_x, p->input_size, p->hidden_size, IN(OVER_X + i), p->input_offset, IN(BIASES + i));
    fold(of_x + size, p->hidden_size, p->hidden_size, IN(OVER_HIDDEN + i), -p->output_offset, NULL);
    gates[i].input_weights = IN(OVER_X + i);
    gates[i].input_effective_bias = of_x;
    gates[i].hidden_weights = IN(OVER_HIDDEN + i);
    gates[i].hidden_effective_bias = of_x + size;
    gates[i].bias = IN(BIASES + i);
    gates[i].activation_type = i == CELL_GATE ? ARM_TANH : ARM_SIGMOID;
  }
  *params = (cmsis_nn_lstm_params){SIZES(*p),
                                   .input_offset = p->input_offset,
                                   .forget_to_cell_multiplier = p->forget_to_cell_multiplier,
                                   .forget_to_cell_shift = p->forget_to_cell_shift,
                                   .input_to_cell_multiplier = p->input_to_cell_multiplier,
                                   .input_to_cell_shift = p->input_to_cell_shift,
                                   .cell_clip = p->cell_clip,
                                   .cell_scale_power = p->cell_scale_power,
                                   .output_multiplier = p->output_multiplier,
                                   .output_shift = p->output_shift,
                                   .output_offset = p->output_offset,
                                   .forget_gate = gates[FORGET_GATE],
                                   .input_gate = gates[INPUT_GATE],
                                   .cell_gate = gates[CELL_GATE],
                                   .output_gate = gates[OUTPUT_GATE]};
  *buffers = (cmsis_nn_lstm_context){.cell_state = IN(CELL),
                                     .hidden_state = starts_at_rest(call) ? NULL : IN(HIDDEN)};
  buffers->temp1 = like_the_cell(call);
  buffers->temp2 = like_the_cell(call);
  return sums && buffers->temp1 && buffers->temp2;
}

#define INTEGER(function, fold)                                                          \
  CALLER(function) {                                                                     \
    const prepared p = assay_unidirectional_sequence_lstm_prepared(call);                \
    if (p.cell_clip == 0) return assay_exclude(call, "that a clip does not round to 0"); \
    cmsis_nn_lstm_params params;                                                         \
    cmsis_nn_lstm_context buffers;                                                       \
    if (!set_up(call, &p, fold, &params, &buffers)) return OUT_OF_MEMORY;                \
    const arm_cmsis_nn_status status = function(IN(0), OUT, &params, &buffers);          \
    if (!buffers.hidden_state) keep_the_last_step(call, &p);                             \
    return answer(call, status);                                                         \
  }

INTEGER(arm_lstm_unidirectional_s8, fold_32)
INTEGER(arm_lstm_unidirectional_s16, fold_64)

#if ARM_NN_ENABLE_F32

static cmsis_nn_lstm_gate_f32 gate_of(const assay_call* call, size_t gate) {
  return (cmsis_nn_lstm_gate_f32){
      .input_weights = IN(OVER_X + gate),
      .hidden_weights = IN(OVER_HIDDEN + gate),
      .bias = IN(BIASES + gate),
      .activation_type = gate == CELL_GATE ? ARM_NN_FLT_ACT_TANH : ARM_NN_FLT_ACT_SIGMOID};
}

CALLER(arm_lstm_unidirectional_f32) {
  const prepared p = assay_unidirectional_sequence_lstm_prepared(call);
  if (!starts_at_rest(call)) return assay_exclude(call, "that both states start at 0");
  const cmsis_nn_lstm_params_f32 params = {SIZES(p),
                                           .cell_clip = p.float_cell_clip,
                                           .forget_gate = gate_of(call, FORGET_GATE),
                                           .input_gate = gate_of(call, INPUT_GATE),
                                           .cell_gate = gate_of(call, CELL_GATE),
                                           .output_gate = gate_of(call, OUTPUT_GATE)};
  cmsis_nn_lstm_context_f32 buffers = {.cell_state = IN(CELL)};
  buffers.temp1 = like_the_cell(call);
  buffers.temp2 = like_the_cell(call);
  if (!buffers.temp1 || !buffers.temp2) return OUT_OF_MEMORY;
  const arm_cmsis_nn_status status = arm_lstm_unidirectional_f32(IN(0), OUT, &params, &buffers);
  keep_the_last_step(call, &p);
  return answer(call, status);
}

#endif
