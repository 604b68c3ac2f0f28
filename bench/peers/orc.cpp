/* Gives C access to ORC. */
#include "peers/orc.h"

#include "harness/check.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/ExecutionEngine/JITLink/EHFrameSupport.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/SectionMemoryManager.h>
#include <llvm/Object/Archive.h>
#include <llvm/Support/TargetSelect.h>

using namespace llvm;
using namespace llvm::orc;

struct orc_peer {
    std::unique_ptr<LLJIT> jit;
    std::unique_ptr<LazyCallThroughManager> call_throughs;
    std::unique_ptr<IndirectStubsManager> stubs;
};

namespace
{

const ExitOnError must("ORC: ");

std::unique_ptr<ObjectLayer> create_jitlink(ExecutionSession &session, const Triple & /*target*/)
{
    auto layer = std::make_unique<ObjectLinkingLayer>(session);
    layer->addPlugin(std::make_unique<EHFrameRegistrationPlugin>(
        session, std::make_unique<jitlink::InProcessEHFrameRegistrar>()));
    return layer;
}

std::unique_ptr<ObjectLayer> create_runtime_dyld(ExecutionSession &session,
                                                 const Triple & /*target*/)
{
    return std::make_unique<RTDyldObjectLinkingLayer>(
        session, [] { return std::make_unique<SectionMemoryManager>(); });
}

void add_object(LLJIT &jit, MemoryBufferRef object)
{
    must(jit.addObjectFile(MemoryBuffer::getMemBuffer(object, /*RequiresNullTerminator=*/false)));
}

void add_archive(LLJIT &jit, MemoryBufferRef file)
{
    auto archive = must(object::Archive::create(file));
    Error error = Error::success();
    for (const object::Archive::Child &member : archive->children(error)) {
        add_object(jit, must(member.getMemoryBufferRef()));
    }
    must(std::move(error));
}

void find_symbols(LLJIT &jit, const SymbolNameVector &names, uintptr_t *addresses)
{
    SymbolMap found = must(jit.getExecutionSession().lookup(
        makeJITDylibSearchOrder(&jit.getMainJITDylib()), SymbolLookupSet(names)));
    for (const SymbolStringPtr &name : names) {
        *addresses++ = found[name].getAddress().getValue();
    }
}

void report_failed_call()
{
    fail("ORC could not resolve a lazy re-export");
}

/* A unit with many aliases would be split, at a cost in proportion to them, at every lookup. */
void define_reexport(orc_peer &peer, const SymbolStringPtr &alias, const SymbolStringPtr &target,
                     uintptr_t address)
{
    JITDylib &library = peer.jit->getMainJITDylib();
    JITSymbolFlags flags = JITSymbolFlags::Exported | JITSymbolFlags::Callable;
    must(library.define(absoluteSymbols({{target, {ExecutorAddr(address), flags}}})));
    must(library.define(
        lazyReexports(*peer.call_throughs, *peer.stubs, library, {{alias, {target, flags}}})));
}

} // namespace

orc_peer *orc_peer_create(orc_linker linker)
{
    check(!InitializeNativeTarget(), "LLVM lacks this architecture");
    LLJITBuilder builder;
    builder.setObjectLinkingLayerCreator(linker == ORC_JITLINK ? create_jitlink
                                                               : create_runtime_dyld);
    return new orc_peer{must(builder.create()), nullptr, nullptr};
}

void orc_peer_destroy(orc_peer *peer)
{
    delete peer;
}

void orc_peer_add(orc_peer *peer, file_image file)
{
    MemoryBufferRef buffer(StringRef(reinterpret_cast<char *>(file.bytes), file.size), "input");
    if (identify_magic(buffer.getBuffer()) == file_magic::archive) {
        add_archive(*peer->jit, buffer);
    } else {
        add_object(*peer->jit, buffer);
    }
}

void orc_peer_find(orc_peer *peer, const char *const *names, size_t count, uintptr_t *addresses)
{
    SymbolNameVector symbols;
    symbols.reserve(count);
    for (const char *name : ArrayRef(names, count)) {
        symbols.push_back(peer->jit->getExecutionSession().intern(name));
    }
    find_symbols(*peer->jit, symbols, addresses);
}

void orc_peer_reexport(orc_peer *peer, const function_set *functions, uintptr_t *addresses)
{
    ExecutionSession &session = peer->jit->getExecutionSession();
    const Triple &triple = peer->jit->getTargetTriple();
    peer->call_throughs = must(createLocalLazyCallThroughManager(
        triple, session, ExecutorAddr::fromPtr(&report_failed_call)));
    peer->stubs = createLocalIndirectStubsManagerBuilder(triple)();

    SymbolNameVector targets;
    SymbolNameVector aliases;
    for (const function_record &record : ArrayRef(functions->records, functions->count)) {
        targets.push_back(session.intern("target_" + std::to_string(record.token)));
        aliases.push_back(session.intern("alias_" + std::to_string(record.token)));
        define_reexport(*peer, aliases.back(), targets.back(), record.start);
    }
    find_symbols(*peer->jit, targets, addresses); /* only to make them ready */
    find_symbols(*peer->jit, aliases, addresses);
}
