#include <gmock/gmock.h>

#include "reference/core/error.h"
#include "reference/core/text.h"
#include "reference/random/random.h"
#include "vectors/format/npy_reader.h"

namespace assay {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string npy(std::string_view descr, std::string_view shape, std::string_view data,
                std::string_view order = "False", char version = 1) {
  const std::string header =
      text("{'descr': ", descr, ", 'fortran_order': ", order, ", 'shape': ", shape, ", }  \n");
  std::string file = "\x93NUMPY";
  file += {version, 0, static_cast<char>(header.size()), 0};
  return text(file, std::string(version == 1 ? 0 : 2, '\0'), header, data);
}

std::vector<std::int64_t> lanes_of(const std::string& file) {
  const Tensor tensor = read_npy(file, "x.npy");
  std::vector<std::int64_t> lanes;
  for (std::size_t lane = 0; lane < tensor.size(); ++lane) lanes.push_back(tensor.integer(lane));
  return lanes;
}

// From a copy of just its size, so that a sanitizer sees a read past the end.
std::string npy_error(std::string_view file) {
  const std::vector<char> exact(file.begin(), file.end());
  try {
    read_npy({exact.data(), exact.size()}, "x.npy");
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), testing::StartsWith("x.npy: "));
    return error.what();
  }
  return "";
}

TEST(Npy, ReadsEachVersionAndOrder) {
  EXPECT_THAT(lanes_of(npy("'|i1'", "(2,)", "\x01\xff")), ElementsAre(1, -1));
  EXPECT_THAT(lanes_of(npy("'|u1'", "()", "\xff", "False", 2)), ElementsAre(255));
  EXPECT_THAT(lanes_of(npy("'<i2'", "(1L,)", "\x01\x02", "False", 3)), ElementsAre(0x201));
  EXPECT_THAT(lanes_of(npy("\">i2\"", "(1,)", "\x01\x02")), ElementsAre(0x102));
  EXPECT_THAT(lanes_of(npy("'|b1'", "(1,)", "\x02")), ElementsAre(1));
  EXPECT_THAT(lanes_of(npy("'|i1'", "(2, 3)", "\1\4\2\5\3\6", "True")),
              ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_EQ(read_npy(npy("'<f4'", "(0, 7)", ""), "").describe_type(), "f32[0, 7]");
}

TEST(Npy, SaysWhatIsWrong) {
  EXPECT_THAT(npy_error("1,2,3\n"), HasSubstr("is no .npy file"));
  EXPECT_THAT(npy_error(npy("'|i1'", "()", "a", "False", 4)), HasSubstr("version 4"));
  EXPECT_THAT(npy_error(npy("'|O'", "()", "a")), HasSubstr("dtype"));
  EXPECT_THAT(npy_error(npy("[('a', '|i1')]", "()", "a")), HasSubstr("records"));
  EXPECT_THAT(npy_error(npy("'|i1'", "(-1,)", "a")), HasSubstr("header"));
  EXPECT_THAT(npy_error(npy("'|i1'", "(1,)", "ab")), HasSubstr("i8[1], but has 2 bytes"));
  EXPECT_THAT(npy_error(npy("'<i8'", "(4294967296, 4294967296)", "")), HasSubstr("has 0 bytes"));
  EXPECT_THAT(npy_error(npy("'|i1'", "(0, 4294967296)", "")), HasSubstr("extent"));
}

TEST(Npy, ThatIsCutOrDamagedIsRefusedOrRead) {
  const std::string file = npy("'<i2'", "(2, 3)", "abcdefghijkl", "True");
  for (std::size_t size = 0; size < file.size(); ++size)
    EXPECT_NE(npy_error(file.substr(0, size)), "") << size;
  Random random(1, "flips");
  for (int i = 0; i < 2000; ++i) {
    std::string damaged = file;
    const char other = random.one_in(2) ? random.pick(file) : static_cast<char>(random.next());
    damaged[random.below(damaged.size())] = other;
    npy_error(damaged);
  }
}

}  // namespace
}  // namespace assay
