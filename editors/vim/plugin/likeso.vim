" :Likeso finishes the repetitive edit that has been started in the buffer.
if exists('g:loaded_likeso')
  finish
endif
let g:loaded_likeso = 1

command! -bar -nargs=? -complete=file Likeso call likeso#finish(<q-args>)
