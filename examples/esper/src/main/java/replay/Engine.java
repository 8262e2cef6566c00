package replay;

import com.espertech.esper.common.client.EPCompiled;
import com.espertech.esper.common.client.EventBean;
import com.espertech.esper.common.client.EventType;
import com.espertech.esper.common.client.annotation.Private;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.common.client.hook.exception.ExceptionHandler;
import com.espertech.esper.common.client.hook.exception.ExceptionHandlerFactory;
import com.espertech.esper.common.client.hook.exception.ExceptionHandlerFactoryContext;
import com.espertech.esper.common.client.module.ParseException;
import com.espertech.esper.common.client.util.EventTypeBusModifier;
import com.espertech.esper.common.client.util.NameAccessModifier;
import com.espertech.esper.common.client.util.StatementProperty;
import com.espertech.esper.common.client.util.StatementType;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.compiler.client.EPCompiler;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.compiler.client.option.BusModifierEventTypeContext;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPDeployment;
import com.espertech.esper.runtime.client.EPRuntime;
import com.espertech.esper.runtime.client.EPRuntimeProvider;
import com.espertech.esper.runtime.client.EPStatement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One module on an Esper runtime of its own, whose clock is moved by the events. */
final class Engine implements AutoCloseable {
    /** Takes each complex event, with the name under which pcpn prints it. */
    interface Output {
        void accept(long time, String name, EventBean event);
    }

    private final EPCompiler compiler = EPCompilerProvider.getCompiler();
    private final Configuration configuration = configure();
    private final Output output;
    private final EPCompiled module;
    private final EPRuntime runtime;
    private EPDeployment deployment;
    private final Set<String> skipped = new HashSet<>();
    private List<String> inputs;
    private String arriving;

    Engine(Path file, Output output)
            throws IOException, ParseException, EPCompileException {
        this.output = output;
        var arguments = new CompilerArguments(configuration);
        arguments.getOptions().setBusModifierEventType(Engine::busModifier);
        module = compiler.compile(compiler.parseModule(Files.readString(file)), arguments);
        runtime = EPRuntimeProvider.getRuntime(file.toString(), configuration);
    }

    private static Configuration configure() {
        var configuration = new Configuration();
        // These three give pcpn's results: statements run in a fixed order, and calendars are in UTC.
        configuration.getRuntime().getExecution().setPrioritized(true);
        configuration.getRuntime().getExecution().setPrecedenceEnabled(true);
        configuration.getRuntime().getExpression().setTimeZone(TimeZone.getTimeZone("UTC"));
        // Leave this out to run on the wall clock.
        configuration.getRuntime().getThreading().setInternalTimerEnabled(false);
        // For modules that lack @public. Those that pcpn writes have it.
        configuration.getCompiler().getByteCode().setAccessModifiersPublic();
        configuration.getRuntime().getExceptionHandling().addClass(Warnings.class);
        return configuration;
    }

    /** Any type that is not private can be sent, even if the module lacks @buseventtype. */
    private static EventTypeBusModifier busModifier(BusModifierEventTypeContext type) {
        return Arrays.stream(type.getAnnotations()).anyMatch(Private.class::isInstance)
                ? EventTypeBusModifier.NONBUS
                : EventTypeBusModifier.BUS;
    }

    /** Fires the timers that are due up to the line's time, and then sends its event. */
    void accept(EventLine line) throws IOException, ParseException, EPCompileException, EPDeployException {
        if (deployment == null) {
            deploy(line.time());
        }
        if (line.time() < now()) {
            throw new IllegalArgumentException("time goes backwards");
        }
        runtime.getEventService().advanceTimeSpan(line.time());
        if (!line.onlyMovesTheClock()) {
            send(line.type() == null ? onlyInput() : line.type(), line);
        }
    }

    private String onlyInput() {
        if (inputs.size() != 1) {
            throw new IllegalArgumentException("the line needs a \"@type\", unless the module has just one input");
        }
        return inputs.get(0);
    }

    private void send(String name, EventLine line) {
        EventType type = runtime.getEventTypeService().getEventType(deployment.getDeploymentId(), name);
        if (type != null) {
            arriving = name;
            runtime.getEventService().sendEventMap(line.values(type), name);
            arriving = null;
        } else if (skipped.add(name)) {
            System.err.printf("%s: warning: there is no type %s, so its events are skipped%n", runtime.getURI(), name);
        }
    }

    private long now() {
        return runtime.getEventService().getCurrentTime();
    }

    private void deploy(long time) throws IOException, ParseException, EPCompileException, EPDeployException {
        runtime.getEventService().advanceTime(time);
        deployment = runtime.getDeploymentService().deploy(module);
        var declared = new ArrayList<String>();
        var inserted = new LinkedHashSet<String>();
        for (EPStatement statement : deployment.getStatements()) {
            Object kind = statement.getProperty(StatementProperty.STATEMENTTYPE);
            if (kind != StatementType.SELECT && kind != StatementType.CREATE_SCHEMA) {
                continue;
            }
            var type = statement.getEventType().getMetadata();
            if (kind == StatementType.SELECT && !inserts(statement)) {
                listen(statement, event -> output.accept(now(), statement.getName(), event));
            } else if (type.getAccessModifier() != NameAccessModifier.PRIVATE) {
                // Private types only join the statements of one pattern.
                (kind == StatementType.SELECT ? inserted : declared).add(type.getName());
            }
        }
        inputs = declared.stream().filter(name -> !inserted.contains(name)).toList();
        observe(inserted);
    }

    /** Its type does not tell, since `select *` has the type of what it reads. */
    private boolean inserts(EPStatement statement) throws EPCompileException {
        String text = (String) statement.getProperty(StatementProperty.EPL);
        return compiler.eplToModel(text, configuration).getInsertInto() != null;
    }

    /** Inserted events are printed when their turn comes, which is the order that pcpn has. */
    private void observe(Set<String> types) throws IOException, ParseException, EPCompileException, EPDeployException {
        String observers = types.stream().map(name -> "select * from `" + name + "`;").collect(Collectors.joining("\n"));
        var arguments = new CompilerArguments(configuration);
        arguments.getPath().add(runtime.getRuntimePath());
        EPCompiled compiled = compiler.compile(compiler.parseModule(observers), arguments);
        for (EPStatement observer : runtime.getDeploymentService().deploy(compiled).getStatements()) {
            listen(observer, this::printUnlessSent);
        }
    }

    private static void listen(EPStatement statement, Consumer<EventBean> listener) {
        statement.addListener((events, old, source, runtime) -> {
            if (events != null) {
                Arrays.stream(events).forEach(listener);
            }
        });
    }

    /** A type may be both sent and inserted into. The event that is sent comes first, and is no result. */
    private void printUnlessSent(EventBean event) {
        String name = event.getEventType().getName();
        if (name.equals(arriving)) {
            arriving = null;
        } else {
            output.accept(now(), name, event);
        }
    }

    @Override
    public void close() {
        runtime.destroy();
    }

    /** A statement that throws skips the event, and Esper carries on. */
    public static final class Warnings implements ExceptionHandlerFactory {
        @Override
        public ExceptionHandler getHandler(ExceptionHandlerFactoryContext runtime) {
            return fault -> System.err.printf(
                    "%s: warning: statement %s skipped an event: %s%n",
                    runtime.getRuntimeURI(), fault.getStatementName(), fault.getThrowable());
        }
    }
}
