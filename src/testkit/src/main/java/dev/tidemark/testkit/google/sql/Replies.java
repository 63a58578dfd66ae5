package dev.tidemark.testkit.google.sql;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.zetasql.ClientChannelProvider;
import com.google.zetasql.LocalService.AnalyzeResponse;
import com.google.zetasql.ValueWithTypeProto;
import com.google.zetasql.ZetaSQLType.TypeKind;
import com.google.zetasql.ZetaSQLType.TypeProto;
import com.google.zetasql.ZetaSqlLocalServiceGrpc;
import com.google.zetasql.io.grpc.CallOptions;
import com.google.zetasql.io.grpc.Channel;
import com.google.zetasql.io.grpc.ClientCall;
import com.google.zetasql.io.grpc.ClientInterceptor;
import com.google.zetasql.io.grpc.MethodDescriptor;
import com.google.zetasql.io.grpc.MethodDescriptor.Marshaller;
import com.google.zetasql.io.grpc.MethodDescriptor.PrototypeMarshaller;
import com.google.zetasql.io.grpc.protobuf.ProtoUtils;
import java.io.InputStream;
import java.util.List;

/**
 * Mends two limits of ZetaSQL's Java client, in the replies of its native half. The client reads no more than 100 levels
 * of a tree, which a few nested subqueries exceed, and it throws on a GEOGRAPHY constant, even NULL.
 */
final class Replies implements ClientInterceptor {
    private static final int MOST_LEVELS = 1000;

    private Replies() {}

    /** The client has no setting for its channel. */
    static void install() {
        try {
            var stub = Class.forName("com.google.zetasql.Client").getDeclaredField("stub");
            stub.setAccessible(true);
            stub.set(
                    null,
                    ZetaSqlLocalServiceGrpc.newBlockingStub(ClientChannelProvider.loadChannel())
                            .withInterceptors(new Replies())
                            .withMaxInboundMessageSize(Integer.MAX_VALUE));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This release of ZetaSQL keeps its stub elsewhere", e);
        }
    }

    @Override
    public <Q, R> ClientCall<Q, R> interceptCall(MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
        PrototypeMarshaller<R> usual = (PrototypeMarshaller<R>) method.getResponseMarshaller();
        Marshaller<Message> deep =
                ProtoUtils.marshallerWithRecursionLimit((Message) usual.getMessagePrototype(), MOST_LEVELS);
        Marshaller<R> fixing = new Marshaller<>() {
            @Override
            public InputStream stream(R reply) {
                return usual.stream(reply);
            }

            @Override
            public R parse(InputStream bytes) {
                Message reply = deep.parse(bytes);
                return usual.getMessageClass().cast(reply instanceof AnalyzeResponse ? fix(reply, false) : reply);
            }
        };
        return next.newCall(
                method.toBuilder(method.getRequestMarshaller(), fixing).build(), options);
    }

    /** Makes a STRING of each GEOGRAPHY inside a constant's value. The constant's node keeps the true type. */
    private static Message fix(Message message, boolean inValue) {
        if (inValue && message instanceof TypeProto type && type.getTypeKind() == TypeKind.TYPE_GEOGRAPHY) {
            return type.toBuilder().setTypeKind(TypeKind.TYPE_STRING).build();
        }
        boolean inside = inValue || message instanceof ValueWithTypeProto;
        Message.Builder fixed = message.toBuilder();
        message.getAllFields().forEach((field, value) -> {
            if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                fixed.setField(
                        field,
                        value instanceof List<?> items
                                ? items.stream()
                                        .map(item -> fix((Message) item, inside))
                                        .toList()
                                : fix((Message) value, inside));
            }
        });
        return fixed.buildPartial();
    }
}
