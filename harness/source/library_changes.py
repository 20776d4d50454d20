"""What each Python 3.x added to the standard library, and what it removed.

Written by benchmarks/library_changes.py. `f(x)` stands for the keyword argument `x` of `f`.
"""

ADDED = {
    12: """
        ast.ParamSpec ast.TypeAlias ast.TypeVar ast.TypeVarTuple ast.type_param
        asyncio.create_eager_task_factory asyncio.eager_task_factory bool.is_integer calendar.APRIL
        calendar.AUGUST calendar.DECEMBER calendar.Day calendar.FEBRUARY calendar.JANUARY
        calendar.JULY calendar.JUNE calendar.MARCH calendar.MAY calendar.Month calendar.NOVEMBER
        calendar.OCTOBER calendar.SEPTEMBER csv.QUOTE_NOTNULL csv.QUOTE_STRINGS dis.hasarg
        dis.hasexc fractions.Fraction.is_integer inspect.AGEN_CLOSED inspect.AGEN_CREATED
        inspect.AGEN_RUNNING inspect.AGEN_SUSPENDED inspect.BufferFlags inspect.getasyncgenlocals
        inspect.getasyncgenstate inspect.markcoroutinefunction int.is_integer itertools.batched
        logging.getHandlerByName logging.getHandlerNames math.nextafter(steps) math.sumprod
        pathlib.Path.exists(follow_symlinks) pathlib.Path.glob(case_sensitive)
        pathlib.Path.is_junction pathlib.Path.match(case_sensitive)
        pathlib.Path.relative_to(walk_up) pathlib.Path.rglob(case_sensitive) pathlib.Path.walk
        pathlib.Path.with_segments random.Random.binomialvariate random.binomialvariate
        socketserver.ForkingUnixDatagramServer socketserver.ForkingUnixStreamServer
        statistics.correlation(method) sys.activate_stack_trampoline sys.deactivate_stack_trampoline
        sys.getunicodeinternedsize sys.is_stack_trampoline_active threading.setprofile_all_threads
        threading.settrace_all_threads tokenize.EXCLAMATION tokenize.FSTRING_END
        tokenize.FSTRING_MIDDLE tokenize.FSTRING_START tty.cfmakecbreak tty.cfmakeraw
        types.get_original_bases typing.TypeAliasType typing.override uuid.main
    """,
    13: """
        PythonFinalizationError array.array.clear ast.PyCF_OPTIMIZED_AST asyncio.EventLoop
        asyncio.QueueShutDown base64.z85decode base64.z85encode
        configparser.MultilineContinuationError configparser.UNNAMED_SECTION copy.replace
        dis.hasjump enum.EnumDict eval(globals) eval(locals) exec(globals) exec(locals)
        glob.translate itertools.batched(strict) math.fma mimetypes.guess_file_type
        pathlib.Path.from_uri pathlib.Path.full_match pathlib.Path.glob(recurse_symlinks)
        pathlib.Path.group(follow_symlinks) pathlib.Path.is_dir(follow_symlinks)
        pathlib.Path.is_file(follow_symlinks) pathlib.Path.owner(follow_symlinks)
        pathlib.Path.parser pathlib.Path.read_text(newline) pathlib.Path.rglob(recurse_symlinks)
        pathlib.UnsupportedOperation platform.AndroidVer platform.IOSVersionInfo
        platform.android_ver platform.ios_ver queue.ShutDown re.PatternError site.gethistoryfile
        site.register_readline statistics.kde statistics.kde_random str.replace(count)
        symtable.SymbolTableType types.CapsuleType typing.NoDefault typing.ReadOnly typing.TypeIs
        typing.get_protocol_members typing.is_protocol warnings.deprecated
    """,
    14: """
        annotationlib ast.Interpolation ast.TemplateStr ast.compare asyncio.FrameCallGraphEntry
        asyncio.FutureCallGraph asyncio.capture_call_graph asyncio.format_call_graph
        asyncio.future_add_to_awaited_by asyncio.future_discard_from_awaited_by
        asyncio.print_call_graph bytearray.resize complex.from_number compression
        configparser.InvalidWriteError configparser.UnnamedSectionDisabledError
        datetime.date.strptime datetime.time.strptime decimal.Decimal.from_number
        decimal.IEEEContext decimal.IEEE_CONTEXT_MAX_BITS faulthandler.dump_c_stack
        float.from_number fnmatch.filterfalse fractions.Fraction.from_number functools.Placeholder
        heapq.heapify_max heapq.heappop_max heapq.heappush_max heapq.heappushpop_max
        heapq.heapreplace_max inspect.CO_HAS_DOCSTRING inspect.CO_METHOD inspect.ispackage io.Reader
        io.Writer map(strict) memoryview.count memoryview.index operator.is_none
        operator.is_not_none pathlib.Path.copy pathlib.Path.copy_into pathlib.Path.info
        pathlib.Path.is_relative_to(other) pathlib.Path.move pathlib.Path.move_into
        pathlib.Path.relative_to(other) pdb.get_default_backend pdb.set_default_backend
        platform.invalidate_caches sys.is_remote_debug_enabled sys.remote_exec tokenize.TSTRING_END
        tokenize.TSTRING_MIDDLE tokenize.TSTRING_START typing.evaluate_forward_ref uuid.MAX uuid.NIL
        uuid.uuid6 uuid.uuid7 uuid.uuid8 zipfile.ZIP_ZSTANDARD
    """,
}

REMOVED = {
    12: """
        asynchat asyncore configparser.SafeConfigParser dis.hasnargs distutils imp locale.format
        pathlib.Path.link_to pkgutil.ImpImporter pkgutil.ImpLoader smtpd
    """,
    13: """
        aifc audioop cgi cgitb chunk configparser.LegacyInterpolation crypt imghdr lib2to3
        locale.resetlocale mailcap msilib nis nntplib ossaudiodev pipes re.template sndhdr spwd
        sunau telnetlib tokenize.ASYNC tokenize.AWAIT unittest.findTestCases
        unittest.getTestCaseNames unittest.makeSuite uu xdrlib
    """,
    14: """
        ast.IntEnum ast.auto ast.contextmanager ast.nullcontext asyncio.AbstractChildWatcher
        asyncio.FastChildWatcher asyncio.MultiLoopChildWatcher asyncio.PidfdChildWatcher
        asyncio.SafeChildWatcher asyncio.ThreadedChildWatcher asyncio.get_child_watcher
        asyncio.set_child_watcher pkgutil.find_loader pkgutil.get_loader
    """,
}
