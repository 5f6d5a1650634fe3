// Looks up a check's page, and takes its opening as a description.

#include "driver/report/Pages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace cudatidy::report {

Page pageOf(StringRef Check) {
  const StringRef Markdown = StringSwitch<StringRef>(Check)
#define PAGE(Name, Text) .Case(Name, Text)
#include "CheckPages.inc"
#undef PAGE
                                 .Default(Check);
  const StringRef AfterTitle =
      Markdown.starts_with("#") ? Markdown.split("\n\n").second : Markdown;
  const std::string Paragraph =
      join(split(AfterTitle.split("\n\n").first.trim(), '\n'), " ");
  const size_t Stop = Paragraph.find(". ");
  return {Markdown, Paragraph,
          Stop == std::string::npos ? Paragraph
                                    : Paragraph.substr(0, Stop + 1)};
}

} // namespace cudatidy::report
