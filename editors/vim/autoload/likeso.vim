" Finishes the buffer's edit as one undo step. The original is the named file, or the saved
" file if the buffer has changes, or else git's copy.
function! likeso#finish(original) abort
  let [l:started, l:finished, l:report] = [tempname(), tempname(), tempname()]
  let l:original = empty(a:original) && &modified ? expand('%:p') : expand(a:original)
  if empty(l:original) && (&modified || empty(expand('%')))
    return s:complain('likeso: save the buffer before you edit it, or name the original')
  endif
  try
    let l:arguments = ['edit', expand('%:p')]
    if !empty(l:original)
      execute 'silent noautocmd keepalt write' fnameescape(l:started)
      let l:arguments = ['edit', l:started, '--original', fnamemodify(l:original, ':p')]
    endif
    let l:words = [get(g:, 'likeso_program', 'likeso')] + l:arguments
    let l:words += ['-o', l:finished, '--report', l:report]
    let l:said = system(join(map(l:words, 'shellescape(v:val)')))
    if v:shell_error
      return s:complain(trim(l:said))
    endif
    call s:replace_with(l:finished)
    call s:show(json_decode(join(readfile(l:report))))
  finally
    call map([l:started, l:finished, l:report], 'delete(v:val)')
  endtry
endfunction

function! s:replace_with(file) abort
  let [l:view, l:last] = [winsaveview(), line('$')]
  " Setting this option ends the undo step of the user's own edit.
  let &l:undolevels = &l:undolevels
  let l:encoding = empty(&fileencoding) ? &encoding : &fileencoding
  execute 'silent noautocmd keepalt keepjumps lockmarks $read'
        \ '++enc=' . l:encoding '++ff=' . &fileformat fnameescape(a:file)
  execute 'silent keepjumps lockmarks 1,' . l:last . 'delete _'
  call winrestview(l:view)
endfunction

" The lines that are worth a look go to the location list.
function! s:show(report) abort
  let l:buffer = bufnr('%')
  let l:places = map(copy(a:report.check), {_, check -> {'bufnr': l:buffer, 'lnum': check.row, 'text': check.why}})
  call setloclist(0, l:places)
  echomsg 'likeso: ' . a:report.rule . (a:report.sure ? '' : ' (not sure: see :lopen)')
endfunction

function! s:complain(message) abort
  echohl ErrorMsg | echomsg a:message | echohl None
endfunction
