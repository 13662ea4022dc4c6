# Runs inside the sandbox: gives a custom script its variables and functions, and starts it.
local({
  folder <- commandArgs(trailingOnly = TRUE)[1]
  out <- getwd()
  script <- parse(file.path(folder, "script.R"), encoding = "UTF-8")
  given <- dget(file.path(folder, "given.R"))
  tell <- function(file, text) cat(gsub("\\s+", " ", text), "\n", sep = "", file = file.path(out, file), append = TRUE)
  functions <- list(
    read = function(path) {
      text <- given$text_columns[[path]]
      classes <- if (length(text)) setNames(rep("character", length(text)), text) else NA
      read.delim(path, colClasses = classes, na.strings = c("NA", ""), check.names = FALSE)
    },
    write = function(table, path) write.table(table, path, sep = "\t", row.names = FALSE, qmethod = "double"),
    note = function(text) tell(".notes", text),
    refuse = function(text) {
      tell(".refused", text)
      quit(status = 3)
    }
  )
  list2env(c(given, functions), globalenv())
  options(warn = 1)
  eval(script, globalenv())
  tell(".versions", paste("Rscript", getRversion()))
  for (name in sort(loadedNamespaces())) tell(".versions", paste(name, packageVersion(name)))
})
