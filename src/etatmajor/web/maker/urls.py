from etatmajor.web.works import common_routes

app_name = "maps"
urlpatterns = [*common_routes(app_name)]
